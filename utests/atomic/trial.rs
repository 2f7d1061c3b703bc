//! Launches one atomic function on cells that one item, a group or all groups use, and judges what comes back.

use super::call::{Call, Scope};
use super::form::Form;
use super::history::{self, Flaw, Step};
use super::operation::Operation::*;
use crate::support::address_space::AddressSpace;
use cl_utest::rand::RngExt;
use cl_utest::rand::seq::IndexedRandom;
use cl_utest::{Data, Kernel, Local, NdRange, Outcome, Test, Type, Want};

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    Alone,
    InGroup,
    AcrossGroups,
}

/// There are as many cells as work-items.
struct Trial {
    call: Call,
    form: Form,
    sharing: Sharing,
    range: NdRange,
    group: usize,
    initial: Vec<u64>,
    operands: Vec<u64>,
    comparands: Vec<u64>,
    cell_of: Vec<u32>,
}

pub fn run(t: &Test, call: Call, form: Form, atomic_type: Option<&str>) -> Outcome {
    call.require(t)?;
    form.languages(call).each(t, form.source(call, atomic_type), |kernel| run_kernel(t, kernel, call, form))
}

fn run_kernel(t: &Test, kernel: &Kernel, call: Call, form: Form) -> Outcome {
    let (range, group) = super::range_of(kernel, if t.thorough() { 8192 } else { 384 })?;
    let scope = if call.operation == Init { Scope::SubGroup } else { call.dialect.scope() };
    let sharings = [
        (Sharing::Alone, !form.has_one_address()),
        (Sharing::InGroup, scope >= Scope::WorkGroup),
        (Sharing::AcrossGroups, scope >= Scope::Device && call.space == AddressSpace::Global),
    ];
    for (sharing, _) in sharings.into_iter().filter(|&(_, is_defined)| is_defined) {
        let mut trial = Trial {
            call,
            form,
            sharing,
            range,
            group,
            initial: Vec::new(),
            operands: Vec::new(),
            comparands: Vec::new(),
            cell_of: Vec::new(),
        };
        if sharing == Sharing::Alone {
            trial.fill_with_pairs(t)
        } else {
            trial.fill_for_races(t)
        }
        trial.launch(t, kernel)?;
    }
    Ok(())
}

/// A device may flush subnormal numbers.
fn survives_a_move(element: Type, bits: u64) -> bool {
    let exponent = element.bits_of(f64::INFINITY);
    !element.is_float() || bits & exponent != 0 || element.real(bits) == 0.0
}

impl Trial {
    fn random(&self, t: &Test) -> u64 {
        let element = self.call.element;
        if !element.is_float() {
            return t.rng().random::<u64>() & element.mask();
        }
        // All sums of these are exact, and the largest need nearly the whole precision.
        let precision = element.bits_of(f64::INFINITY).trailing_zeros();
        let addends = if self.sharing == Sharing::Alone { 2 } else { self.range.items() };
        let limit = (1_i64 << precision) / addends as i64;
        element.bits_of((t.rng().random_range(-limit..limit) | 1) as f64 / 64.0)
    }

    /// Every pair of boundary values, and then random ones. Comparands are right, or wrong in one bit.
    fn fill_with_pairs(&mut self, t: &Test) {
        let element = self.call.element;
        let mut edges = if self.call.is_float_arithmetic() { Vec::new() } else { element.boundaries() };
        edges.retain(|&bits| survives_a_move(element, bits));
        if element.is_float() && self.call.operation.compares() && self.form != Form::ZerosAndNan {
            edges.retain(|&bits| element.real(bits).abs() > 0.0);
        }
        let mut pairs = edges.iter().flat_map(|&old| edges.iter().map(move |&operand| (old, operand)));
        for item in 0..self.range.items() {
            let (old, operand) = pairs.next().unwrap_or_else(|| (self.random(t), self.random(t)));
            let wrong_bit = if element.is_float() { element.width() - 1 } else { item as u32 / 2 % element.width() };
            self.initial.push(old);
            self.operands.push(operand);
            self.comparands.push(if item % 2 == 0 { old } else { old ^ 1 << wrong_bit });
            self.cell_of.push((item % self.group) as u32);
        }
    }

    /// Half of the items use one cell and the rest a few others, with operands that keep a cell changing.
    fn fill_for_races(&mut self, t: &Test) {
        let Call { operation, element, .. } = self.call;
        let few = [self.random(t), self.random(t), self.random(t)];
        let one_of_few = || *few.choose(&mut *t.rng()).expect("there are three");
        for item in 0..self.range.items() {
            let bit = 1 << t.rng().random_range(0..element.width());
            let (initial, operand) = match operation {
                And => (element.mask(), element.mask() ^ bit),
                Or => (0, bit),
                Inc => (element.mask() - item as u64 % 5, 0),
                Dec => (item as u64 % 5, 0),
                CompareExchange | CompareExchangeWeak => (one_of_few(), one_of_few()),
                _ => (self.random(t), self.random(t)),
            };
            let shares_operand = self.form == Form::OneAddressAndOperand && item % self.group > 0;
            let is_spread = t.rng().random() && !matches!(self.form, Form::OneAddress | Form::OneAddressAndOperand);
            self.initial.push(initial);
            self.operands.push(if shares_operand { self.operands[item - 1] } else { operand });
            self.comparands.push(one_of_few());
            self.cell_of.push(if is_spread { t.rng().random_range(0..self.group.div_ceil(8) as u32) } else { 0 });
        }
    }

    fn stride(&self) -> usize {
        if self.sharing == Sharing::AcrossGroups { 0 } else { self.group }
    }

    fn takes_part(&self, item: usize) -> bool {
        self.form != Form::OneAddressInBranch || self.cell_of[item] == 0
    }

    /// The work-items that use each cell.
    fn users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.initial.len()];
        for item in (0..self.range.items()).filter(|&item| self.takes_part(item)) {
            users[item / self.group * self.stride() + self.cell_of[item] as usize].push(item);
        }
        users
    }

    fn next(&self, old: u64, item: usize) -> u64 {
        self.call.operation.next(self.call.element, old, self.operands[item], self.comparands[item])
    }

    fn inputs(&self, item: usize) -> String {
        let show = |values: &[u64]| self.call.element.show(values[item]);
        let comparand = if self.call.operation.compares() { show(&self.comparands) } else { "none".into() };
        format!("the cell held {}, operand {}, comparand {comparand}", show(&self.initial), show(&self.operands))
    }

    fn launch(&self, t: &Test, kernel: &Kernel) -> Outcome {
        let Call { operation, element, dialect, .. } = self.call;
        let bytes = |values: &[u64]| element.encode(values.iter().copied());
        let cells = t.buffer(&bytes(&self.initial))?;
        let returned = t.output::<u8>(self.range.items() * element.size())?;
        let swapped = t.output::<i32>(self.range.items())?;
        let operands = t.input(&bytes(&self.operands))?;
        let comparands = t.input(&bytes(&self.comparands))?;
        let cell_of = t.input(&self.cell_of)?;
        let scratch = Local(2 * self.group * element.size());
        let stride = self.stride() as u32;
        kernel.launch(self.range, (&cells, &returned, &swapped, &operands, &comparands, &cell_of, scratch, stride))?;

        let (cells, returned) = (cells.read()?, returned.read()?);
        let has_results = operation.returns_old() && self.form != Form::ResultUnused;
        if self.sharing == Sharing::Alone {
            let check = |data, title| t.check(data).title(title).note(|item| self.inputs(item));
            check(&cells, "value left").each_as(element, |item| self.next(self.initial[item], item))?;
            check(&returned, "value returned").each_as(element, |item| has_results.then_some(self.initial[item]))?;
        } else {
            self.check_shared_cells(t, &cells)?;
            if has_results {
                self.check_histories(t, &cells, &returned)?;
            }
        }
        if !operation.compares() || dialect.is_legacy() {
            return Ok(());
        }
        let found: Vec<u64> = element.decode(&returned).collect();
        t.check(&swapped.read()?)
            .title("result of the comparison")
            .each(|item| self.takes_part(item).then_some(i32::from(found[item] == self.comparands[item])))
    }

    fn check_shared_cells(&self, t: &Test, cells: &Data<u8>) -> Outcome {
        let (users, operation) = (self.users(), self.call.operation);
        let title = if self.stride() == 0 { "cells that all groups share" } else { "cells that a group shares" };
        let note = |cell: usize| format!("{} work-items used it", users[cell].len());
        t.check(cells).title(title).note(note).each_as(self.call.element, |cell| {
            let (initial, users) = (self.initial[cell], users[cell].iter());
            if operation.commutes() || users.len() == 0 {
                return Want::Exactly(users.fold(initial, |value, &item| self.next(value, item)));
            }
            let mut values: Vec<u64> = users.map(|&item| self.operands[item]).collect();
            values.extend(operation.compares().then_some(initial));
            values.sort_unstable();
            values.dedup();
            Want::AnyOf(values.into_iter().map(Want::Exactly).collect())
        })
    }

    fn check_histories(&self, t: &Test, cells: &[u8], returned: &[u8]) -> Outcome {
        let element = self.call.element;
        let returned: Vec<u64> = element.decode(returned).collect();
        let step = |&item: &usize| Step { item, old: returned[item], new: self.next(returned[item], item) };
        let flawed = self.users().iter().zip(element.decode(cells)).enumerate().find_map(|(cell, (users, last))| {
            let flaw = match history::flaw(self.initial[cell], last, &users.iter().map(step).collect::<Vec<_>>())? {
                Flaw::Returned { item, old } => format!("work-item {item} cannot have found {}", element.show(old)),
                Flaw::EndsAt(value) => format!("they lead to {}", element.show(value)),
            };
            let calls = users.len();
            let first = element.show(self.initial[cell]);
            let last = element.show(last);
            Some(format!("no order of the {calls} calls on cell {cell} takes it from {first} to {last}: {flaw}"))
        });
        t.expect(flawed.is_none(), || format!("{}\nlaunch: {}", flawed.unwrap_or_default(), self.range))
    }
}
