# Finds a flight. The airlines and their timetable are invented.
name: Flight line
goals:
  flight:
    table: flights.csv
    ask: Where and when would you like to fly?
    slots:
      origin: {cues: [from, leaving, out of], ask: "Where are you flying from?"}
      destination: {cues: [to, into, arriving in], ask: "Where are you flying to?"}
      day: {ask: "On which day of the week?"}
      time:
        type: time
        column: departs
        match: at_least
        label: departure time
        any: true
        relax: true
        cues: [after]
        ask: What is the earliest that you can leave?
      airline: {any: true, relax: true, cues: [with], ask: "Which airline do you prefer?"}
    offer: "{airline} flight {flight} leaves {origin} for {destination} on {day} at {departs}."
    details:
      arrives: [arrive, arrival, land]
      price: [cost, fare, how much]
