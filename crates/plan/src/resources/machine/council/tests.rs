//! The rules, on councils that are played through move by move.

use proptest::prelude::*;

use super::*;

const OLD: &str = "v1.33.4";
const NEW: &str = "v1.34.1";

/// A machine that works. Its number is its age, its member's ID and its address.
fn seat(number: u64, is_current: bool) -> Seat {
    let (name, address) = (format!("m{number}"), format!("192.0.2.{number}"));
    let member = Member {
        id: number,
        name: name.clone(),
        address: address.clone(),
        is_healthy: true,
        ..Member::default()
    };
    let version = Some(if is_current { NEW } else { OLD }.into());
    Seat {
        name,
        version,
        is_current,
        address: Some(address),
        member: Some(member),
        ..Seat::default()
    }
    .presumed()
}

fn down(seat: Seat) -> Seat {
    let member = seat.member.map(|it| Member { is_healthy: false, ..it });
    Seat { member, is_serving: false, is_pillar: false, is_available: false, ..seat }
}

fn condemned(seat: Seat) -> Seat {
    Seat { is_condemned: true, ..seat }
}

fn leaving(seat: Seat) -> Seat {
    Seat { is_leaving: true, ..seat }
}

fn booting(number: u64, is_current: bool) -> Seat {
    Seat { member: None, has_served: false, is_settling: true, ..down(seat(number, is_current)) }
}

fn council(role: Role, replicas: usize, seats: &[Seat]) -> Council {
    let members = seats.iter().filter_map(|it| it.member.clone()).collect();
    let roster = (role != Role::ApiServers).then_some(Roster { members, trouble: None });
    let seats = seats.to_vec();
    Council {
        role,
        replicas,
        has_lived: true,
        seats,
        etcd: None,
        lookup: None,
        roster,
        clients: Ok(Vec::new()),
    }
}

fn stacked(replicas: usize, seats: &[Seat]) -> Council {
    council(Role::Stacked, replicas, seats)
}

fn dismiss(name: &str) -> Move {
    Move::Dismiss(name.into())
}

fn code(step: Move) -> Option<Code> {
    if let Move::Wait(cause) = step { Some(cause.code()) } else { None }
}

/// Plays until nothing moves, with new machines that work. Gives what came and went, and checks
/// that a quorum outlasts each move.
fn play(council: &mut Council, pace: Pace) -> String {
    let mut story = Vec::new();
    for number in 10..60 {
        let mut seats = council.seats.clone();
        let was_held_up = seats.iter().any(|it| it.is_pillar);
        let going = seats.iter().position(|it| it.is_leaving && council.may_leave(it).is_ok());
        match (going, council.next(pace)) {
            (Some(place), _) => story.push(format!("-{}", seats.remove(place).name)),
            (_, Move::Dismiss(name)) => {
                seats.iter_mut().filter(|it| it.name == name).for_each(|it| it.is_leaving = true)
            }
            (_, Move::Join) => {
                seats.push(seat(number, true));
                story.push("+".into());
            }
            _ => return story.join(" "),
        }
        let clients = council.clients.clone();
        *council = Council { clients, ..self::council(council.role, council.replicas, &seats) };
        let is_held_up = seats.iter().any(|it| it.is_pillar);
        assert!(council.quorum().is_ok() && (is_held_up || !was_held_up), "{story:?}");
    }
    panic!("it never rests: {story:?}")
}

fn three(is_current: bool) -> [Seat; 3] {
    [1, 2, 3].map(|number| seat(number, is_current))
}

#[test]
fn a_cluster_is_founded_once() {
    let new = |seats: &[Seat]| Council { has_lived: false, ..stacked(3, seats) }.next(Pace::Surge);
    assert_eq!(new(&[]), Move::Found);
    assert_eq!(new(&[booting(1, true)]), Move::Rest);
    assert_eq!(new(&[booting(1, false)]), Move::Rest);
    assert_eq!(new(&[Seat { address: None, ..booting(1, false) }]), dismiss("m1"));
    assert_eq!(new(&[Seat { is_settling: false, ..booting(1, false) }]), dismiss("m1"));
    assert_eq!(new(&[leaving(booting(1, false))]), Move::Rest);
    for role in [Role::Stacked, Role::ApiServers, Role::Etcd] {
        assert_eq!(code(council(role, 3, &[]).next(Pace::Surge)), Some(Code::QuorumLost));
    }
}

#[test]
fn a_machine_joins_only_when_the_rest_is_healthy() {
    let next = |second| stacked(5, &[seat(1, true), seat(2, true), second]).next(Pace::Surge);
    assert_eq!(next(seat(3, true)), Move::Join);
    assert_eq!(next(booting(3, true)), Move::Rest);
    assert_eq!(next(down(seat(3, true))), Move::Rest);
}

#[test]
fn a_roll_replaces_one_member_at_a_time() {
    assert_eq!(play(&mut stacked(3, &three(false)), Pace::Surge), "+ -m1 + -m2 + -m3");
    assert_eq!(play(&mut stacked(3, &three(false)), Pace::InPlace), "-m1 + -m2 + -m3 +");
    assert_eq!(play(&mut stacked(3, &three(false)), Pace::Held), "");
    assert_eq!(play(&mut stacked(1, &[seat(1, false)]), Pace::InPlace), "+ -m1");
}

#[test]
fn a_group_scales_both_ways() {
    assert_eq!(play(&mut stacked(1, &three(true)), Pace::Surge), "-m1 -m2");
    assert_eq!(play(&mut stacked(5, &three(true)), Pace::Surge), "+ +");
}

#[test]
fn machines_that_are_deleted_by_hand_wait_for_their_replacements() {
    let [one, two, three] = three(true);
    for role in [Role::Stacked, Role::ApiServers] {
        let story =
            |replicas, seats: &[Seat]| play(&mut council(role, replicas, seats), Pace::Surge);
        assert_eq!(story(1, &[leaving(one.clone())]), "+ -m1");
        assert_eq!(story(3, &[leaving(one.clone()), two.clone(), three.clone()]), "-m1 +");
        assert_eq!(
            story(3, &[leaving(one.clone()), leaving(two.clone()), three.clone()]),
            "+ -m1 -m2 +"
        );
    }
}

#[test]
fn a_dead_member_goes_before_a_healthy_one_and_before_any_joins() {
    let [one, two, three] = three(false);
    let seats = [leaving(one), two, down(three)];
    assert_eq!(play(&mut stacked(3, &seats), Pace::Surge), "-m3 + -m1 + + -m2");
}

#[test]
fn without_a_quorum_nothing_moves() {
    let [one, two, three] = three(false);
    let council = stacked(3, &[one, condemned(down(two)), condemned(down(three))]);
    assert_eq!(code(council.next(Pace::Surge)), Some(Code::QuorumLost));
    assert!(council.seats.iter().all(|it| council.may_leave(it).is_err()));
}

#[test]
fn a_sick_machine_that_cannot_be_spared_gets_its_cure_first() {
    let sick = Seat { is_serving: false, is_available: false, ..seat(1, false) };
    assert_eq!(play(&mut stacked(1, &[sick]), Pace::Surge), "+ -m1");
}

#[test]
fn the_last_api_server_stays_although_its_node_is_lost() {
    let lost = |number| condemned(down(seat(number, true)));
    let story = |replicas, seats: &[Seat]| {
        play(&mut council(Role::ApiServers, replicas, seats), Pace::Surge)
    };
    assert_eq!(story(1, &[lost(1)]), "+ -m1");
    assert_eq!(story(1, &[Seat { has_served: false, ..lost(1) }]), "+ -m1");
    assert_eq!(story(3, &[1, 2, 3].map(lost)), "+ -m1 -m2 -m3 + +");
    // Replacements that fail do not pile up.
    let failed = Seat { has_served: false, ..lost(2) };
    assert_eq!(story(1, &[lost(1), failed]), "-m2 + -m1");
}

#[test]
fn a_machine_that_may_yet_get_a_vote_is_not_taken_from_a_lone_member() {
    let beside_one = stacked(1, &[seat(1, false), booting(2, false)]);
    assert_eq!(beside_one.next(Pace::Surge), Move::Rest);
    assert!(beside_one.may_leave(&beside_one.seats[1]).is_err());
    let beside_two = stacked(3, &[seat(1, false), seat(2, false), booting(3, false)]);
    assert_eq!(beside_two.next(Pace::Surge), dismiss("m3"));
}

#[test]
fn an_external_etcd_keeps_a_member_that_the_api_servers_know() {
    let mut etcd = council(Role::Etcd, 3, &three(false));
    etcd.clients = Ok(vec![("api".into(), etcd.endpoints().live)]);
    assert_eq!(etcd.endpoints().settled, None);
    assert_eq!(play(&mut etcd, Pace::Surge), "+ -m1 + -m2 +");
    assert_eq!(code(etcd.next(Pace::Surge)), Some(Code::QuorumAtStake));
    let mut seats = etcd.seats.clone();
    seats[0] = condemned(down(seats[0].clone()));
    let rebooting = Council { clients: etcd.clients.clone(), ..council(Role::Etcd, 3, &seats) };
    assert_eq!(rebooting.next(Pace::Surge), Move::Rest);

    etcd.clients = Ok(vec![("api".into(), etcd.endpoints().settled.unwrap())]);
    assert_eq!(play(&mut etcd, Pace::Surge), "-m3");
}

#[test]
fn versions_go_up_by_one_minor_and_never_down() {
    let admits =
        |seats: &[Seat], version| stacked(1, seats).admits(version, &[]).map_err(|it| it.code());
    assert_eq!(admits(&[seat(1, false)], NEW), Ok(()));
    assert_eq!(admits(&[seat(1, false)], "v1.35.0"), Err(Code::InvalidSpec));
    assert_eq!(admits(&[seat(1, false), seat(2, true)], OLD), Err(Code::NewerFound));
    assert_eq!(admits(&[seat(1, false), booting(2, true)], OLD), Ok(()));
}

proptest! {
    #[test]
    fn any_group_with_a_quorum_keeps_it_and_ends_as_wanted(
        role in prop::sample::select(&[Role::Stacked, Role::ApiServers, Role::Etcd][..]),
        pace in prop::sample::select(&[Pace::Surge, Pace::InPlace][..]),
        replicas in prop::sample::select(&[1, 3, 5][..]),
        start in prop::collection::vec((any::<bool>(), any::<bool>(), prop::bool::weighted(0.2)), 1..7),
    ) {
        let seats = Vec::from_iter(start.into_iter().zip(1..).map(|((is_current, is_leaving, is_dead), number)| {
            let seat = Seat { is_leaving, ..seat(number, is_current) };
            if is_dead { condemned(down(seat)) } else { seat }
        }));
        let mut council = council(role, replicas, &seats);
        prop_assume!(council.quorum().is_ok());
        play(&mut council, pace);
        prop_assert_eq!((council.seats.len(), council.keepers().count()), (replicas, replicas));
    }
}
