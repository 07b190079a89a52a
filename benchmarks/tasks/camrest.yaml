# The Cambridge restaurants of PyDial (Cambridge Dialogue Systems Group, Apache-2.0). See ../real_tasks.py.
name: Cambridge restaurants
goals:
  restaurant:
    table: camrest/restaurants.json
    ask: What kind of restaurant are you looking for?
    slots:
      food: {any: true, ask: "What kind of food would you like?"}
      area: {any: true, relax: true, ask: "Which part of town?", cues: [part of town], synonyms: {centre: [center]}}
      pricerange: {any: true, relax: true, label: price range, cues: [price], synonyms: {moderate: [moderately]}}
    offer: "{name} serves {food} food in the {area}, in the {pricerange} price range."
    details:
      phone: [phone number]
      addr: [address]
      postcode: [post code]
