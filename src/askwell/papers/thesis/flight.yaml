# The thesis's flight booking system (table B.3). Its database is simulated, so it has no table.
name: Flight booking
noise: thesis
goals:
  flight:
    slots:
      origin: {values: [Amsterdam, Dublin, Edinburgh, London, Paris, Rome]}
      destination: {values: [Amsterdam, Dublin, Edinburgh, London, Paris, Rome]}
      date: {type: date, min: today}
      time: {values: [morning, afternoon, evening]}
      airline: {values: [Kestrel, Larkspur, Tailwind]}
      choice: {type: number, whole: true, min: 1, max: 3}
