# The hotels of MultiWOZ (Budzianowski and others, 2018, MIT). See ../real_tasks.py.
name: Cambridge hotels
goals:
  hotel:
    table: multiwoz/hotel_db.json
    ask: What kind of place would you like to stay in?
    slots:
      area: {any: true, ask: "In which part of town?", synonyms: {centre: [center]}}
      pricerange: {any: true, relax: true, label: price range, cues: [price], synonyms: {moderate: [moderately]}}
      type: {any: true, relax: true, ask: "A hotel or a guest house?", synonyms: {guesthouse: [guest house]}}
      stars: {type: number, whole: true, min: 0, max: 5, any: true, relax: true, ask: "How many stars?"}
      parking: {type: yesno, any: true, relax: true, ask: "Do you need parking?"}
      internet: {type: yesno, any: true, relax: true, cues: [wifi], ask: "Do you need internet?"}
    offer: "{name} is a {stars} star {type} in the {area}, in the {pricerange} price range."
    details:
      phone: [phone number]
      address:
      postcode: [post code]
