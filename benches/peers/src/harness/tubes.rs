//! Sort, written for `pathfinding` and `stateright` by someone who wants them fast: it knows the
//! size of the deals, packs a tube in 16 bits, and keeps the tubes sorted so that order is no state.

use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, ensure};
use pathfinding::prelude::astar;
use serde_json::Value;
use stateright::{Checker, Model, Property};

use crate::rig::json_lines;

const TUBES: usize = 14;
const CAPACITY: u32 = 4;

/// Four bits a piece, with the top piece lowest. Colours count from 1.
type Tube = u16;

fn height(tube: Tube) -> u32 {
    CAPACITY - tube.leading_zeros() / 4
}

/// The length of the top run of a tube that is not empty.
fn top_run(tube: Tube) -> u32 {
    (tube ^ ((tube & 15) * 0x1111)).trailing_zeros() / 4
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rack([Tube; TUBES]);

/// The derived one would hash a length too.
impl Hash for Rack {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Tube::hash_slice(&self.0, hasher);
    }
}

impl Rack {
    fn won(&self) -> bool {
        self.0.iter().all(|&tube| tube == (tube & 15) * 0x1111)
    }
}

pub struct Deal {
    start: Rack,
    /// Whether a move takes one piece rather than the top run.
    single: bool,
}

/// An answer for each deal of a file.
pub fn each(text: &str, answer: impl Fn(Deal) -> usize) -> Result<Vec<String>> {
    json_lines(text)?.iter().map(|level| Ok(answer(Deal::read(level)?).to_string())).collect()
}

impl Deal {
    fn read(level: &Value) -> Result<Self> {
        ensure!(level["capacity"] == CAPACITY, "a tube must hold {CAPACITY}");
        let written: Vec<String> = serde_json::from_value(level["tubes"].clone())?;
        let pack = |tube: &String| tube.bytes().fold(0, |below, piece| below << 4 | Tube::from(piece & 15));
        let tubes = written.iter().map(pack).collect::<Vec<_>>().try_into();
        let mut tubes: [Tube; TUBES] =
            tubes.ok().with_context(|| format!("a deal must have {TUBES} tubes"))?;
        tubes.sort_unstable();
        Ok(Self { start: Rack(tubes), single: level["rule"] == "single" })
    }

    /// Calls `visit` with each move. Of the empty tubes only the first is a target, and a stack of
    /// one colour goes there only if `split` and some of it would stay behind.
    fn moves(&self, Rack(tubes): &Rack, split: bool, mut visit: impl FnMut(usize, usize)) {
        let mut takers = [0_u16; 16];
        for (place, &tube) in tubes.iter().enumerate() {
            takers[usize::from(tube & 15)] |= u16::from(height(tube) < CAPACITY) << place;
        }
        for (from, &tube) in tubes.iter().enumerate().filter(|&(_, &tube)| tube != 0) {
            let mut targets = takers[usize::from(tube & 15)] & !(1 << from);
            if top_run(tube) < height(tube) || split && self.single && height(tube) > 1 {
                targets |= takers[0] & 1;
            }
            while targets != 0 {
                visit(from, targets.trailing_zeros() as usize);
                targets &= targets - 1;
            }
        }
    }

    fn play(&self, &Rack(mut tubes): &Rack, from: usize, to: usize) -> Rack {
        let pieces = if self.single { 1 } else { top_run(tubes[from]).min(CAPACITY - height(tubes[to])) };
        let (source, target, bits) = (u32::from(tubes[from]), u32::from(tubes[to]), 4 * pieces);
        tubes[to] = (target << bits | source & ((1 << bits) - 1)) as Tube;
        tubes[from] = (source >> bits) as Tube;
        tubes.sort_unstable();
        Rack(tubes)
    }

    /// Runs, less the colours that have a bottom: a pour joins two runs or starts a bottom at best.
    fn pours_needed(Rack(tubes): &Rack) -> u32 {
        let (mut runs, mut bottoms) = (0, 0_u32);
        for &tube in tubes.iter().filter(|&&tube| tube != 0) {
            let borders = tube ^ tube >> 4;
            runs += ((borders | borders >> 1 | borders >> 2 | borders >> 3) & 0x1111).count_ones();
            bottoms |= 1 << (tube >> (4 * height(tube) - 4));
        }
        runs - bottoms.count_ones()
    }

    /// Every piece must move, but for each colour's longest run at a bottom.
    fn singles_needed(Rack(tubes): &Rack) -> u32 {
        let (mut pieces, mut longest) = (0, [0; 16]);
        for &tube in tubes.iter().filter(|&&tube| tube != 0) {
            let raised = tube << (4 * (CAPACITY - height(tube)));
            let (color, base) =
                (usize::from(raised >> 12), (raised ^ ((raised >> 12) * 0x1111)).leading_zeros() / 4);
            pieces += height(tube);
            longest[color] = base.max(longest[color]);
        }
        pieces - longest.iter().sum::<u32>()
    }

    /// The fewest moves that win, by A*; 0 if none do.
    pub fn shortest(self) -> usize {
        let successors = |rack: &Rack| {
            let mut next = Vec::with_capacity(16);
            self.moves(rack, false, |from, to| next.push((self.play(rack, from, to), 1)));
            next
        };
        let bound =
            |rack: &Rack| if self.single { Self::singles_needed(rack) } else { Self::pours_needed(rack) };
        astar(&self.start, successors, bound, Rack::won).map_or(0, |(_, moves)| moves as usize)
    }

    /// How many states can be reached.
    pub fn reachable(self) -> usize {
        self.checker().threads(1).spawn_bfs().join().unique_state_count()
    }
}

impl Model for Deal {
    type State = Rack;
    type Action = (u8, u8);

    fn init_states(&self) -> Vec<Rack> {
        vec![self.start]
    }

    fn actions(&self, rack: &Rack, actions: &mut Vec<(u8, u8)>) {
        if !rack.won() {
            self.moves(rack, true, |from, to| actions.push((from as u8, to as u8)));
        }
    }

    fn next_state(&self, rack: &Rack, (from, to): (u8, u8)) -> Option<Rack> {
        Some(self.play(rack, from.into(), to.into()))
    }

    /// The checker stops once every property is settled, so it needs one that holds to the end.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("the search goes on", |_, _| true)]
    }
}
