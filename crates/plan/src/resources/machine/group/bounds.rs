//! The arithmetic of scaling and rolling: how many machines may come, and which may go.

/// The bounds of a rolling update. At least one is above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roll {
    /// How many machines there may be beyond the wanted number, with those that are leaving.
    pub surge: usize,
    /// How many fewer than the wanted number may be available.
    pub unavailable: usize,
}

/// What a machine is good for, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fitness {
    /// It has no Node, and none is on its way.
    Idle,
    /// It is booting, or has a Node that is not available.
    Unready,
    /// It cannot be judged.
    Unknown,
    Available,
}

/// A machine that is not leaving.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub fitness: Fitness,
    pub is_current: bool,
    /// Whether it was picked to go first, as an autoscaler does before it scales down.
    pub is_marked: bool,
    /// Whether it is protected or paused by itself.
    pub is_pinned: bool,
}

/// The wanted number of machines, and how outdated ones are replaced.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub replicas: usize,
    pub roll: Option<Roll>,
    /// The surge of a roll that is held, and so stays as far as it has come.
    pub held_surge: usize,
}

impl Bounds {
    /// How many machines may be made now, beside these and those that are leaving.
    pub fn room(self, seats: &[Seat], leaving: usize) -> usize {
        let keeping = count(seats, |it| it.is_current || self.roll.is_none());
        let lacking = self.replicas.saturating_sub(keeping);
        lacking.min(self.ceiling().saturating_sub(seats.len() + leaving))
    }

    /// The places of the machines that go now. Among equals, the earlier goes first.
    pub fn surplus(self, seats: &[Seat]) -> Vec<usize> {
        let mut order = Vec::from_iter((0..seats.len()).filter(|place| !seats[*place].is_pinned));
        order.sort_by_key(|place| {
            (!seats[*place].is_marked, seats[*place].fitness, seats[*place].is_current)
        });
        let mut staying = Count::of(seats);
        order.retain(|place| {
            let goes = self.can_do_without(seats[*place], staying);
            if goes {
                staying = staying.less(seats[*place]);
            }
            goes
        });
        order
    }

    fn ceiling(self) -> usize {
        self.replicas + self.roll.map_or(0, |roll| roll.surge)
    }

    fn can_do_without(self, seat: Seat, staying: Count) -> bool {
        let Some(roll) = self.roll.filter(|_| staying.current < staying.all) else {
            let is_mid_roll = staying.current < staying.all && !seat.is_marked;
            return staying.all > self.replicas + if is_mid_roll { self.held_surge } else { 0 };
        };
        let is_unwanted = !seat.is_current
            || staying.current > self.replicas
            || staying.all > self.ceiling()
            || (seat.is_marked && staying.all > self.replicas);
        let floor = self.replicas.saturating_sub(roll.unavailable);
        let is_spare = match seat.fitness {
            Fitness::Idle => true,
            // It may yet serve, so it is not given up for new ones that may never work.
            Fitness::Unready => seat.is_current || staying.available + staying.resting > floor,
            Fitness::Unknown => false,
            Fitness::Available => staying.available > floor,
        };
        is_unwanted && is_spare
    }
}

/// How many machines there are of each sort.
#[derive(Clone, Copy)]
struct Count {
    all: usize,
    current: usize,
    available: usize,
    /// Outdated, and unready.
    resting: usize,
}

impl Count {
    fn of(seats: &[Seat]) -> Self {
        Self {
            all: seats.len(),
            current: count(seats, |it| it.is_current),
            available: count(seats, |it| it.fitness == Fitness::Available),
            resting: count(seats, |it| it.fitness == Fitness::Unready && !it.is_current),
        }
    }

    fn less(self, seat: Seat) -> Self {
        let one = Self::of(&[seat]);
        Self {
            all: self.all - 1,
            current: self.current - one.current,
            available: self.available - one.available,
            resting: self.resting - one.resting,
        }
    }
}

fn count(seats: &[Seat], test: impl Fn(&Seat) -> bool) -> usize {
    seats.iter().filter(|it| test(it)).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Fitness::*;
    use super::*;

    fn seat(fitness: Fitness, is_current: bool) -> Seat {
        Seat { fitness, is_current, is_marked: false, is_pinned: false }
    }

    fn rolling(replicas: usize, surge: usize, unavailable: usize) -> Bounds {
        Bounds { replicas, roll: Some(Roll { surge, unavailable }), held_surge: 0 }
    }

    /// One round, in which leaving machines go at once. New ones come up with this fitness.
    fn round(bounds: Bounds, seats: &mut Vec<Seat>, fitness: Fitness) {
        let (room, mut going) = (bounds.room(seats, 0), bounds.surplus(seats));
        assert!(room == 0 || seats.len() + room <= bounds.ceiling());
        going.sort();
        going.into_iter().rev().for_each(|place| _ = seats.remove(place));
        seats.extend(vec![seat(fitness, true); room]);
    }

    proptest! {
        #[test]
        fn a_roll_ends_with_current_machines_and_never_goes_below_its_floor(
            (replicas, surge, unavailable) in (0..7usize, 0..4usize, 0..4usize),
            start in prop::collection::vec((prop::sample::select(&[Idle, Unready, Available][..]), any::<bool>()), 0..10),
        ) {
            let bounds = rolling(replicas, surge, unavailable.max(usize::from(surge == 0)));
            let floor = replicas.saturating_sub(bounds.roll.unwrap().unavailable);
            let mut seats = Vec::from_iter(start.into_iter().map(|(fitness, is_current)| seat(fitness, is_current)));
            for _ in 0..40 {
                let before = Count::of(&seats).available;
                round(bounds, &mut seats, Idle);
                prop_assert!(Count::of(&seats).available >= floor.min(before));
                seats.iter_mut().filter(|it| it.is_current).for_each(|it| it.fitness = Available);
            }
            prop_assert_eq!((seats.len(), Count::of(&seats).current), (replicas, replicas));
        }
    }

    #[test]
    fn new_machines_that_never_work_cost_no_more_old_ones_than_is_allowed() {
        let mut seats = vec![
            seat(Available, false),
            seat(Available, false),
            seat(Unready, false),
            seat(Unready, false),
        ];
        (0..10).for_each(|_| round(rolling(4, 1, 1), &mut seats, Idle));
        let Count { all, current, available, resting } = Count::of(&seats);
        assert_eq!([all, current, available, resting], [5, 2, 2, 1]);
    }

    #[test]
    fn nothing_is_rolled_away_that_cannot_be_judged() {
        let seats = [seat(Unknown, false), seat(Unknown, false), seat(Unknown, true)];
        assert!(rolling(2, 1, 1).surplus(&seats).is_empty());
    }

    #[test]
    fn a_marked_machine_goes_first_then_an_unfit_one_and_a_pinned_one_never() {
        let (well, unfit) = (seat(Available, true), seat(Unready, true));
        let seats =
            [well, Seat { is_pinned: true, ..unfit }, unfit, Seat { is_marked: true, ..well }];
        assert_eq!(rolling(3, 1, 0).surplus(&seats), [3]);
        assert_eq!(rolling(0, 1, 0).surplus(&seats), [3, 2, 0]);
    }

    #[test]
    fn a_machine_that_is_leaving_counts_towards_the_surge() {
        let seats = [seat(Available, false), seat(Available, true)];
        assert_eq!([0, 1].map(|leaving| rolling(2, 1, 0).room(&seats, leaving)), [1, 0]);
    }

    #[test]
    fn a_roll_that_is_held_takes_no_old_machine_away_and_scaling_down_still_does() {
        let held = |replicas| Bounds { replicas, roll: None, held_surge: 1 };
        let (old, new) = (seat(Available, false), seat(Available, true));
        assert!(held(2).surplus(&[old, old, new]).is_empty());
        assert_eq!(held(1).surplus(&[old, old, new]), [0]);
        assert_eq!(held(2).surplus(&[old, old, Seat { is_marked: true, ..new }]), [2]);
        assert_eq!(held(2).surplus(&[new, new, new]), [0]);
    }

    #[test]
    fn without_a_roll_an_outdated_machine_is_replaced_only_once_it_has_gone() {
        let bounds = Bounds { replicas: 2, roll: None, held_surge: 0 };
        let old = seat(Available, false);
        assert_eq!((bounds.room(&[old, old], 0), bounds.surplus(&[old, old]).len()), (0, 0));
        assert_eq!([1, 0].map(|leaving| bounds.room(&[old], leaving)), [0, 1]);
    }
}
