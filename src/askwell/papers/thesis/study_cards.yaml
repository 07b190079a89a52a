# Three single bookings and then three composite ones, as in the thesis, on the bundled travel tables.
cards:
  - goals:
      outbound: {origin: London, destination: Paris, date: 2030-02-12, time: "06:30", airline: any, ticket: single}
    note: Take any flight that suits. You need no hotel or car.
  - goals:
      outbound: {origin: Amsterdam, destination: Dublin, date: 2030-03-04, time: "11:00", airline: Kestrel, ticket: single}
    note: Take any flight that suits. You need no hotel or car.
  - goals:
      outbound: {origin: Dublin, destination: Edinburgh, date: 2030-01-25, time: "12:00", airline: Bluefinch, ticket: single}
    note: Take any flight that suits. You need no hotel or car.
  - goals:
      outbound: {origin: Edinburgh, destination: London, date: 2030-04-09, time: "13:00", airline: Larkspur, ticket: return}
      inbound: {date: 2030-04-13, time: "17:00"}
      hotel: {wanted: yes, location: centre, price: cheap, brand: any}
      car: {wanted: yes, size: compact, location: airport, date: 2030-04-09, time: "15:00", days: 4, company: any}
    note: Take any option that suits.
  - goals:
      outbound: {origin: Amsterdam, destination: Edinburgh, date: 2030-05-20, time: "15:00", airline: any, ticket: return}
      inbound: {date: 2030-05-27, time: "09:00"}
      hotel: {wanted: yes, location: riverside, price: moderate, brand: Fernleigh}
      car: {wanted: yes, size: large, location: centre, date: 2030-05-21, time: "10:00", days: 5, company: any}
    note: Take any option that suits.
  - goals:
      outbound: {origin: Porto, destination: London, date: 2030-06-14, time: "06:00", airline: Bluefinch, ticket: return}
      inbound: {date: 2030-06-17, time: "19:00"}
      hotel: {wanted: yes, location: airport, price: expensive, brand: any}
      car: {wanted: yes, size: luxury, location: station, date: 2030-06-15, time: "08:00", days: 2, company: Hopalong}
    note: Take any option that suits.
