name: Boat hire
goals:
  boat:
    table: boats.csv
    slots:
      kind: {any: true, relax: true}
      day: {type: date}
      name: {type: text}
    offer: "{boat} is a {kind}."
    commit: true
rules:
  - {never: echo, when: "slot == 'name'"}
