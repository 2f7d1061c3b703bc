//! Chooses the operands of every work-item.

use super::{Lanes, values};
use cl_utest::Type;
use cl_utest::rand::Rng;
use cl_utest::rand::seq::SliceRandom;
use std::rc::Rc;

/// The bits of each operand in one lane.
pub type Row = [u64; 3];

/// The lane that a row is drawn for.
#[derive(Clone, Copy)]
pub struct Slot {
    pub item: usize,
    pub lane: usize,
    pub width: usize,
}

type Edges = Rc<dyn Fn(usize) -> Vec<u64>>;
type Draw = Rc<dyn Fn(&mut dyn Rng, Slot) -> Row>;
type Domain = Rc<dyn Fn(Row, usize) -> bool>;

#[derive(Clone)]
pub struct Inputs {
    /// The boundary values of an operand. Every combination is a row.
    pub edges: Edges,
    /// A random row. Without it there are only the edges.
    pub draw: Option<Draw>,
    /// Whether a row may be used at a width.
    pub domain: Domain,
}

impl Inputs {
    pub fn of(types: &[Type]) -> Self {
        let types: Rc<[Type]> = types.into();
        let drawn = types.clone();
        Self {
            edges: Rc::new(move |operand| values::edges(types[operand], types.len())),
            draw: Some(Rc::new(move |rng, _| {
                std::array::from_fn(|operand| drawn.get(operand).map_or(0, |&element| values::any(rng, element)))
            })),
            domain: Rc::new(|_, _| true),
        }
    }

    /// Each operand's components, item after item: the edges and at least `draws` random rows, in a
    /// multiple of `group` items.
    pub fn columns(
        &self,
        rng: &mut dyn Rng,
        lanes: &[Lanes],
        width: usize,
        draws: usize,
        group: usize,
    ) -> Vec<Vec<u64>> {
        let counts: Vec<usize> = lanes.iter().map(|lanes| lanes.at(width)).collect();
        let per_item = counts.iter().copied().max().unwrap_or(1);
        let mut rows = self.edge_rows(lanes.len(), width);
        // Neighbouring lanes then take different paths through a function.
        rows.shuffle(rng);
        let edges = rows.len();
        let wanted = edges + if self.draw.is_some() { draws } else { 0 };
        for index in edges..wanted.next_multiple_of(per_item * group) {
            let slot = Slot { item: index / per_item, lane: index % per_item, width };
            rows.push(match &self.draw {
                Some(draw) => std::iter::repeat_with(|| draw(rng, slot))
                    .take(10_000)
                    .find(|&row| (self.domain)(row, width))
                    .expect("random rows fall in the domain"),
                None => rows[index % edges],
            });
        }
        let mut columns = vec![Vec::new(); lanes.len()];
        for item in rows.chunks(per_item) {
            for (lane, &drawn) in item.iter().enumerate() {
                // A scalar operand comes from the first row, and may take another lane out of the domain.
                let mixed = std::array::from_fn(|k| if counts.get(k) == Some(&1) { item[0][k] } else { drawn[k] });
                let row = if mixed == drawn || (self.domain)(mixed, width) { mixed } else { item[0] };
                for operand in (0..lanes.len()).filter(|&operand| lane < counts[operand]) {
                    columns[operand].push(row[operand]);
                }
            }
        }
        columns
    }

    fn edge_rows(&self, operands: usize, width: usize) -> Vec<Row> {
        let mut rows = vec![[0; 3]];
        for operand in 0..operands {
            let edges = (self.edges)(operand);
            let with = |mut row: Row, edge| {
                row[operand] = edge;
                row
            };
            rows = rows.iter().flat_map(|&row| edges.iter().map(move |&edge| with(row, edge))).collect();
        }
        rows.retain(|&row| (self.domain)(row, width));
        rows
    }
}
