# The thesis's travel planning system: the 26 slots of table B.7, in its order.
# Simulated calls use the thesis's simulated database. Live calls use these tables.
name: Travel planning
noise: thesis
prompts: {greet: Welcome to the travel planner.}
goals:
  outbound:
    label: flight out
    table: ../../examples/travel_flights.csv
    ask: Tell me about your flight.
    slots:
      origin: {cues: [from, leaving], ask: "Where are you flying from?"}
      destination: {cues: [to], ask: "Where are you flying to?"}
      date: {type: date, min: today, ask: "On which date?"}
      time: {type: time, column: departs, match: at_least, any: true, ask: "Leaving after what time?"}
      airline: {any: true}
      ticket:
        values: [single, return]
        synonyms: {single: [one way], return: [round trip]}
        ask: A single or a return?
      airport: {any: true, ask: "From the city airport or the international one?"}
      choice: &choice {type: number, whole: true, min: 1, max: 3, label: option, ask: "Which option?"}
    offer: "{airline} flight {flight} leaves at {departs} and costs {price}."
  inbound:
    label: flight back
    table: ../../examples/travel_returns.csv
    ask: When would you like to fly back?
    slots:
      date: {type: date, min: today, label: return date}
      time: {type: time, label: return time, column: departs, match: at_least, any: true, ask: "Coming back after what time?"}
      choice: *choice
    offer: "Flight {flight} comes back at {departs} and costs {price}."
  hotel:
    table: ../../examples/travel_hotels.csv
    ask: What kind of hotel would you like?
    slots:
      wanted: {type: yesno, label: a hotel, ask: "Would you like a hotel?"}
      location: {any: true, synonyms: {centre: [center, downtown]}}
      price: {any: true, label: price range}
      brand: {any: true}
      choice: *choice
    offer: "{name} is {rate} a night."
  car:
    table: ../../examples/travel_cars.csv
    ask: Tell me about the car that you need.
    slots:
      wanted: {type: yesno, label: a car, ask: "Would you like a car?"}
      size: {label: car size}
      location: {label: pick-up place, synonyms: {centre: [center, downtown]}}
      date: {type: date, min: today, label: pick-up date}
      time: {type: time, min: "06:00", max: "22:00", label: pick-up time}
      days: {type: number, whole: true, min: 1, max: 30, ask: "For how many days?"}
      company: {any: true}
      choice: *choice
    offer: "{company} has a {size} car at {rate} a day."
  summary:
    label: trip booking
    prompts: {done: Your trip is booked.}
    slots:
      wanted: {type: yesno, label: a summary, ask: "Would you like a summary of your trip?"}
      book: {type: yesno, label: the booking, ask: "Shall I book this trip?"}
