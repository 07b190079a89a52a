# A table, then a commit with a slot of every type. The booking asks slot by slot, so that a test can reach any question.
name: Outings
goals:
  trip:
    table: trains.csv
    slots:
      origin: {cues: [from]}
      destination: {cues: [to]}
      carrier: {any: true, relax: true}
    details: [platform]
  booking:
    slots:
      day: {type: date, min: today}
      time: {type: time, min: "07:00", max: "19:45"}
      people: {type: number, whole: true, min: 1, max: 12}
      dogs: {type: number, whole: true, min: 0, max: 3}
      highchair: {type: yesno, when: "people > 2"}
      snack: {values: [Möhre, sandwich, pretzel], any: true}
      phone: {type: digits, length: 10, private: true}
      name: {type: text, private: true}
    commit: true
rules:
  - {never: open, when: "goal == 'booking'"}
