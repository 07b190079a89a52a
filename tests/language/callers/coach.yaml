goals:
  coach:
    table: coaches.csv
    slots:
      origin: {values: &c [Leeds, York, Bath, Reading, Bristol, Milton Keynes]}
      destination: {values: *c}
      day: {type: date, min: today}
      departs: {type: time, match: at_least, relax: true, label: departure time}
    details: [fare, arrives, wifi]
  tickets:
    optional: true
    slots:
      adults: {type: number, min: 1, max: 9}
      children: {type: number, min: 0, max: 9}
      bicycle: {type: yesno}
      email: {type: text}
    commit: true
