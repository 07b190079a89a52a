name: Shop
order: menu
goals:
  balloons:
    slots:
      colour: [green, red, blue]
      count: {type: number, whole: true, min: 1, max: 20}
    commit: true
  cake:
    slots:
      flavour: [lemon, chocolate]
      size: [small, large]
    commit: true
