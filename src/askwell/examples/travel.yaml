# A travel planner in the shape of the one in Cuayáhuitl's thesis (2009, tables B.5 and B.7), on invented data.
# Its 26 slots are the 18 below, the choice of a row in four goals, the wish for a hotel, a car and a summary,
# and the consent to book. The thesis's "flight type" is the wish for a flight back, so `cabin` takes its place.
name: Travel planner
goals:
  outbound:
    label: flight out
    table: travel_flights.csv
    ask: Tell me about your flight.
    cues: [outbound flight]
    slots:
      origin: {cues: [from, leaving], ask: "Where are you flying from?"}
      destination: {cues: [to], ask: "Where are you flying to?"}
      date: {type: date, min: today, ask: "On which date?"}
      time: {type: time, column: departs, match: at_least, any: true, relax: true, ask: "Leaving after what time?"}
      airline: {any: true, relax: true}
      cabin: {values: [economy, business]}
      airport: {any: true, relax: true, ask: "From the city airport or the international one?"}
    offer: "{airline} flight {flight} leaves at {departs}."
    details: {price: [cost, fare, how much]}
  inbound:
    label: flight back
    optional: true
    table: travel_returns.csv
    ask: When would you like to fly back?
    cues: [return flight, fly back]
    slots:
      date: {type: date, min: today, label: return date}
      time:
        type: time
        label: return time
        column: departs
        match: at_least
        any: true
        relax: true
        ask: Coming back after what time?
    offer: "Flight {flight} comes back at {departs}."
    details: {price: [cost, fare, how much]}
  hotel:
    optional: true
    table: travel_hotels.csv
    ask: What kind of hotel would you like?
    cues: [room, somewhere to stay]
    slots:
      location: {any: true, synonyms: {centre: [center, downtown]}}
      price: {any: true, relax: true, label: price range}
      brand: {any: true, relax: true}
    offer: "{name} is {rate} a night."
    details: [phone]
  car:
    optional: true
    table: travel_cars.csv
    ask: Tell me about the car that you need.
    cues: [rental, hire]
    slots:
      size: {label: car size}
      location: {label: pick-up place, synonyms: {centre: [center, downtown]}}
      date: {type: date, min: today, label: pick-up date}
      time: {type: time, min: "06:00", max: "22:00", label: pick-up time}
      days: {type: number, whole: true, min: 1, max: 30, ask: "For how many days?"}
      company: {any: true, relax: true}
    offer: "{company} has a {size} car at {rate} a day."
  summary:
    label: trip booking
    optional: true
    cues: [book the trip, summary]
    commit: true
