goals:
  hotel:
    table: hotels.csv
    slots:
      area: {any: true, relax: true}
      price: {type: number, match: at_most, any: true, relax: true, label: budget}
      parking: {type: yesno, any: true}
    details: [phone, address, stars]
  booking:
    optional: true
    slots:
      check_in: {type: date, min: today}
      nights: {type: number, min: 1, max: 21}
      guests: {type: number, min: 1, max: 6}
      room: [single, double, twin, family]
      breakfast: {type: yesno}
      name: {type: text}
      phone: {type: digits, length: 11}
    commit: true
