name: Van hire
goals:
  van:
    table: vans.csv
    slots:
      branch: {any: true}
      bay: {any: true}
      rate: {type: number, match: at_most, any: true}
    offer: "{van} is at {branch}."
    commit: true
