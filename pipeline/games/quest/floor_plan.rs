//! Placing rooms on a grid for a map, so that most exits join neighbours.

use crate::game::Rng;

/// The swaps that are tried for each room.
const SWAPS_PER_ROOM: usize = 6000;
const MOST_SWAPS: usize = 400_000;

/// The column and the row of each room. It anneals from reading order, with a fixed seed.
pub(super) fn floor_plan(rooms: usize, exits: impl Iterator<Item = [usize; 2]>) -> Vec<[usize; 2]> {
    let columns = (rooms + rooms / 4).isqrt().max(1);
    let cells = columns * (rooms + rooms / 8 + 1).div_ceil(columns);
    // The rooms past the real ones stand for the empty cells.
    let mut places: Vec<_> = (0..cells).map(|cell| [cell % columns, cell / columns]).collect();
    let mut neighbours = vec![Vec::new(); cells];
    for [from, to] in exits {
        if !neighbours[from].contains(&to) {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
    }
    let cost_of = |places: &[[usize; 2]], rooms: [usize; 2]| -> usize {
        rooms
            .iter()
            .flat_map(|&room| neighbours[room].iter().map(move |&other| cost(places[room], places[other])))
            .sum()
    };
    let (mut rng, swaps) = (Rng::new(0), (SWAPS_PER_ROOM * rooms).min(MOST_SWAPS));
    for left in (0..swaps).rev() {
        let pair = [rng.below(cells), rng.below(cells)];
        let most = cost_of(&places, pair) + rng.below(1 + 12 * left / swaps);
        places.swap(pair[0], pair[1]);
        if cost_of(&places, pair) > most {
            places.swap(pair[0], pair[1]);
        }
    }
    places.truncate(rooms);
    for axis in 0..2 {
        let first = places.iter().map(|place| place[axis]).min().unwrap_or(0);
        places.iter_mut().for_each(|place| place[axis] -= first);
    }
    places
}

/// An exit that reaches past a neighbour is drawn under another room, which costs far more than a diagonal.
fn cost(one: [usize; 2], other: [usize; 2]) -> usize {
    let [across, down] = [0, 1].map(|axis| one[axis].abs_diff(other[axis]));
    if across.max(down) <= 1 { 2 * (across + down) } else { 8 + 3 * (across + down) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rooms_get_a_cell_each_and_a_corridor_winds_through_neighbours() {
        for rooms in [1, 2, 7, 20] {
            let shuffled = |room: usize| room * 3 % rooms;
            let exits: Vec<_> = (1..rooms).map(|room| [shuffled(room - 1), shuffled(room)]).collect();
            let plan = floor_plan(rooms, exits.iter().copied());
            assert_eq!(std::collections::BTreeSet::from_iter(&plan).len(), rooms);
            assert!(exits.iter().all(|&[from, to]| cost(plan[from], plan[to]) <= 4), "{plan:?}");
        }
    }
}
