order: menu
goals:
  order_part:
    table: parts.csv
    cues: [order, buy]
    slots:
      part: {}
      brand: {any: true, relax: true}
      quantity: {type: number, min: 1, max: 50, whole: true}
      shipping: [standard, express, collection]
      postcode: {type: text}
    details: [price, warranty]
    commit: true
  check_stock:
    slots:
      product_code: [BP-204, BP-240, OF-17, WB-550]
      branch: [Croydon, Sutton]
  track_order:
    slots:
      order_number: {type: digits, length: 6}
