# Finds a restaurant, and books a table if the caller wants one. The restaurants are invented.
name: Dinner line
goals:
  restaurant:
    table: restaurants.csv
    ask: What kind of restaurant are you looking for?
    cues: [somewhere to eat, place to eat]
    slots:
      food:
        ask: What kind of food would you like?
        any: true
        cues: [cuisine]
        synonyms: {indian: [curry], italian: [pizza, pasta], japanese: [sushi], seafood: [fish]}
      area:
        ask: Which part of town?
        any: true
        relax: true
        cues: [part of town]
        synonyms: {centre: [center, central, downtown]}
      pricerange:
        label: price range
        any: true
        relax: true
        cues: [price]
        synonyms:
          cheap: [inexpensive, budget]
          moderate: [moderately, mid range]
          expensive: [upmarket, fancy]
    offer: "{name} serves {food} food in the {area}, in the {pricerange} price range."
    details:
      phone: [phone number, telephone]
      address: [where is it, street]
  booking:
    optional: true
    cues: [book, reserve, reservation]
    slots:
      day: {type: date, min: today, ask: "For which day?"}
      time: {type: time, min: "11:00", max: "22:00", ask: "At what time?"}
      people: {type: number, whole: true, min: 1, max: 12, cues: [party of, of us], ask: "For how many people?"}
      seating:
        values: [inside, terrace]
        any: true
        synonyms: {inside: [indoors], terrace: [outside, outdoors]}
        ask: Inside, or on the terrace?
      highchair: {type: yesno, label: high chair, when: "people > 2", ask: "Do you need a high chair?"}
      phone: {type: digits, label: phone number, length: 10, private: true, confirm: always}
    commit: true
rules:
  - {never: echo, when: "slot == 'phone'"}
