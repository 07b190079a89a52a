order: menu
goals:
  book_appointment:
    cues: [appointment, see a doctor]
    slots:
      doctor: {values: [Dr Okafor, Dr Lindqvist, Dr Patel], any: true}
      day: {type: date, min: today}
      time: {type: time, min: "08:00", max: "18:00"}
      surname: {type: text}
      date_of_birth: {type: date, max: today}
      interpreter: {type: yesno}
    commit: true
  refill:
    cues: [repeat prescription]
    slots:
      medicine: [metformin, ramipril, salbutamol]
      pack: [small, large]
      mobile: {type: digits, length: 11}
    commit: true
  pay_bill:
    cues: [pay]
    slots:
      amount: {type: number, min: 0.1, max: 2000, ask: "How much, in pounds?"}
      method: [card, bank transfer]
    commit: true
