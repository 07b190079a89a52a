# The trains of MultiWOZ (Budzianowski and others, 2018, MIT). See ../real_tasks.py.
name: Cambridge trains
goals:
  train:
    table: multiwoz/train_db.json
    ask: Where and when would you like to travel?
    slots:
      departure: {cues: [from, leaving, departing], ask: "Where are you leaving from?"}
      destination: {cues: [to, into], ask: "Where are you going?"}
      day: {ask: "On which day?"}
      leaveAt:
        type: time
        match: at_least
        label: departure time
        any: true
        relax: true
        cues: [after]
        ask: What is the earliest that you can leave?
    offer: "Train {trainID} leaves {departure} for {destination} on {day} at {leaveAt}."
    details:
      arriveBy: [arrive, arrival]
      duration: [how long, travel time]
      price: [cost, fare, how much]
