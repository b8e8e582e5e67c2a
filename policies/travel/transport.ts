import type { Category } from '../plans/category.ts';

export const TRANSPORT = {
  taxi: {
    names: 'taxi, cab',
    members: `tuk tuk, rickshaw, autorickshaw, chauffeur, chauffeured, limo, limousine, private transfer, private driver,
      hire a driver, car service, private van, private minivan, private minibus, private coach,
      chartered minibus, chartered bus, chartered coach, private shuttle, private airport transfer, boda boda`,
    includes: 'ride_hailing',
    lookalikes: 'limousine bus',
  },
  ride_hailing: {
    names: 'rideshare, ride share, ridesharing, ride sharing, ride hail, ride hailing, ridehailing, uber, lyft',
    members: `uberx, ubering, didi, careem, cabify, gojek, waymo, indrive, freenow, free now, bitaksi, rapido, yandex go, kakao t, xanh sm, a bolt, by bolt, bolt ride, a grab,
      by grab, grab ride, grabcar, an ola, by ola, ola ride, hail a ride, book a ride, order a ride, call a ride, ride app`,
    brands: 'grab, bolt, ola, yango, gett, heetch',
    lookalikes: 'uber eats, uber boat, a grab and go, a grab bag',
  },
  driving: {
    names: 'car, driving, drive, rental',
    members: `drove, zipcar, gocar, goget, hertz, suv, campervan, minivan, parking fee, parking garage, rent a van, rent a scooter,
      rent a moped, rent a motorbike, rent a jeep, scooter rental, van rental, moped rental, motorbike rental, jeep rental,
      vehicle rental, auto rental, hatchback, sedan, convertible, 4x4, 4wd, motorhome, self drive, road trip, turo, avis,
      europcar, sixt, carshare, hire a scooter, hire a van, scooter hire, van hire, petrol, motorbike, motorcycle, moped, vespa, atv, quad bike`,
    alone: 'rental',
    swaps:
      'cable, street, tram, train, rail, dining, sleeper, trolley, subway, metro, funicular, bumper, vintage, classic, women only',
    lookalikes: 'car museum, car show, driving range, rental bike, rental bicycle, rental apartment',
  },
} satisfies Record<string, Category>;
