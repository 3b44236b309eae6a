//! The board's shape, and how grains topple on it.

/// A number for each cell of a [`Board`], its rim included. Holes and the rim always hold 0.
pub(super) type Counts = Vec<i32>;

/// Which cells can hold grains. Cells are numbered in reading order over the board and a rim of
/// holes round it, so that every open cell has four neighbours.
pub(super) struct Board {
    pub(super) rows: usize,
    pub(super) cols: usize,
    open: Vec<bool>,
    /// The open cells, in reading order.
    pub(super) cells: Vec<usize>,
}

impl Board {
    pub(super) fn new(rows: usize, cols: usize, is_hole: impl Fn(usize, usize) -> bool) -> Self {
        let mut board = Self { rows, cols, open: vec![false; (rows + 2) * (cols + 2)], cells: Vec::new() };
        for row in 0..rows {
            for col in (0..cols).filter(|&col| !is_hole(row, col)) {
                let cell = board.cell(row, col);
                board.open[cell] = true;
                board.cells.push(cell);
            }
        }
        board
    }

    pub(super) fn cell(&self, row: usize, col: usize) -> usize {
        (row + 1) * (self.cols + 2) + col + 1
    }

    /// A cell as `row,col`.
    pub(super) fn name(&self, cell: usize) -> String {
        format!("{},{}", cell / (self.cols + 2) - 1, cell % (self.cols + 2) - 1)
    }

    pub(super) fn is_open(&self, cell: usize) -> bool {
        self.open[cell]
    }

    /// The neighbours that can take a grain from an open cell.
    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let width = self.cols + 2;
        [cell - width, cell - 1, cell + 1, cell + width].into_iter().filter(|&next| self.open[next])
    }

    /// A count for each open cell, asked for in reading order.
    pub(super) fn counts(&self, mut count: impl FnMut(usize) -> i32) -> Counts {
        let mut counts = vec![0; self.open.len()];
        for &cell in &self.cells {
            counts[cell] = count(cell);
        }
        counts
    }

    /// Topples until no cell holds four grains, and returns how often each cell toppled.
    pub(super) fn settle(&self, grains: &mut Counts) -> Counts {
        let mut topplings = vec![0; grains.len()];
        let full = self.cells.iter().copied().filter(|&cell| grains[cell] >= 4).collect();
        self.avalanche(grains, full, |cell, times| topplings[cell] += times);
        topplings
    }

    /// Adds a grain to a settled board, and lets it settle again.
    pub(super) fn tap(&self, grains: &mut Counts, cell: usize) {
        grains[cell] += 1;
        if grains[cell] == 4 {
            self.avalanche(grains, vec![cell], |_, _| ());
        }
    }

    /// `full` lists, once each, the cells that hold four grains or more.
    fn avalanche(&self, grains: &mut Counts, mut full: Vec<usize>, mut toppled: impl FnMut(usize, i32)) {
        while let Some(cell) = full.pop() {
            let times = grains[cell] / 4;
            grains[cell] %= 4;
            toppled(cell, times);
            for next in self.neighbours(cell) {
                if grains[next] < 4 && grains[next] + times >= 4 {
                    full.push(next);
                }
                grains[next] += times;
            }
        }
    }

    /// A settled board as a level writes it.
    pub(super) fn lines(&self, grains: &Counts) -> Vec<String> {
        let sign = |cell: usize| if self.open[cell] { char::from(b'0' + grains[cell] as u8) } else { '#' };
        (0..self.rows).map(|row| (0..self.cols).map(|col| sign(self.cell(row, col))).collect()).collect()
    }
}
