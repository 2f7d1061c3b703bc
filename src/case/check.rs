//! Compares results with expectations, and says which work-items got them wrong.

use super::Test;
use crate::cl::checks::{Label, Turn};
use crate::cl::{Data, Handle, state, trace};
use crate::model::trace::{Action, Expectation, Hint};
use crate::model::{
    Cause, Id, IntoWant, Mismatch, NdRange, Outcome, Picture, Scalar, Type, Want, WrongElement, is_unwritten,
};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::Location;

const SHOWN: usize = 6;
/// A report draws one failure, which is nearly always among the first.
const PICTURED_FAILURES: usize = 8;
const REPRODUCED: usize = 16;
/// A kernel file needs every expected value, and gets them from checks of up to so many elements.
const MOST_RECORDED: usize = 1 << 14;

type PerIndex<'a, R> = Option<Box<dyn Fn(usize) -> R + 'a>>;

/// A comparison being set up; [`each`](Self::each) carries it out. See [`Test::check`].
#[must_use = "nothing is compared until `each` is called"]
pub struct Check<'a, T> {
    subject: Subject<'a>,
    element: PhantomData<T>,
}

/// The part of a check that does not depend on the element type, so that it is compiled once.
struct Subject<'a> {
    test: &'a Test<'a>,
    bytes: &'a [u8],
    memory: Id,
    launch: Option<NdRange>,
    place: &'static Location<'static>,
    title: Option<String>,
    item_of: PerIndex<'a, usize>,
    lane_of: PerIndex<'a, [u32; 2]>,
    note: PerIndex<'a, String>,
    rests_on: PerIndex<'a, (Id, Range<usize>)>,
}

impl<'a, T: Pod> Check<'a, T> {
    pub(super) fn new(test: &'a Test<'a>, data: &'a Data<T>, place: &'static Location<'static>) -> Self {
        let (bytes, memory, launch) = (bytemuck::cast_slice(data.peek()), data.id, data.launch);
        let subject = Subject {
            test,
            bytes,
            memory,
            launch,
            place,
            title: None,
            item_of: None,
            lane_of: None,
            note: None,
            rests_on: None,
        };
        Self { subject, element: PhantomData }
    }

    /// Says what is being compared, at the start of a failure's message. Baselines know the check by it, so it should
    /// hold no random value.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.subject.title = Some(title.into());
        self
    }

    /// Says which work-item (by linear global id) wrote each element. Without this, element `i`
    /// belongs to item `i` if there are as many elements as items.
    pub fn item_of(mut self, item_of: impl Fn(usize) -> usize + 'a) -> Self {
        self.subject.item_of = Some(Box::new(item_of));
        self
    }

    /// Says that each work-item wrote `count` elements in a row.
    pub fn per_item(self, count: usize) -> Self {
        self.item_of(move |index| index / count)
    }

    /// Gives `[sub-group id, lane]` for each work-item.
    pub fn lane_of(mut self, lane_of: impl Fn(usize) -> [u32; 2] + 'a) -> Self {
        self.subject.lane_of = Some(Box::new(lane_of));
        self
    }

    /// Adds a remark, such as the inputs, to each wrong element that is shown.
    pub fn note(mut self, note: impl Fn(usize) -> String + 'a) -> Self {
        self.subject.note = Some(Box::new(note));
        self
    }

    /// Says which of the bytes that a memory object was created with each expected value rests on. A reproducer may
    /// leave the others zero.
    pub fn rests_on(mut self, object: &Handle, bytes: impl Fn(usize) -> Range<usize> + 'a) -> Self {
        let object = object.id;
        self.subject.rests_on = Some(Box::new(move |index| (object, bytes(index))));
        self
    }

    /// Compares each element with what `expected` gives for its index.
    pub fn each<W: IntoWant<T>>(self, mut expected: impl FnMut(usize) -> W) -> Outcome
    where
        T: Scalar,
    {
        self.subject.compare(T::TYPE, &mut |index| expected(index).into_want().map(&T::bits))
    }

    /// As [`each`](Self::each) for a type chosen at run time: reads the memory as elements of
    /// `element`, and takes expected values as their bit patterns.
    pub fn each_as<W: IntoWant<u64>>(self, element: Type, mut expected: impl FnMut(usize) -> W) -> Outcome {
        self.subject.compare(element, &mut |index| expected(index).into_want())
    }
}

struct Wrong {
    index: usize,
    want: Want<u64>,
    got: u64,
}

impl Subject<'_> {
    fn compare(&self, element: Type, expected: &mut dyn FnMut(usize) -> Want<u64>) -> Outcome {
        let (mut compared, mut differing) = (0, 0);
        let mut wrong = Vec::new();
        let mut wanted = (trace::is_on() && self.bytes.len() / element.size() <= MOST_RECORDED).then(Vec::new);
        for (index, got) in element.decode(self.bytes).enumerate() {
            let want = expected(index);
            wanted.iter_mut().for_each(|all| all.push(want.clone()));
            compared += usize::from(want != Want::Undefined);
            if !want.allows(element, got) {
                differing += 1;
                if wrong.len() < Picture::MAX_ITEMS {
                    wrong.push(Wrong { index, want, got });
                }
            }
        }
        let label = self.title.as_deref().map_or(Label::Place(self.place), Label::Title);
        let failed = state::current().checks.count(label, Turn::Each, differing == 0);
        let Some(check) = failed else {
            if compared > 0 {
                self.test.passed(Some(self.memory));
            }
            return Ok(());
        };
        wanted.into_iter().for_each(|all| trace::hint(Hint::Wanted(all)));
        if let Some(rests_on) = &self.rests_on {
            let (objects, bytes): (Vec<_>, _) = wrong.iter().take(REPRODUCED).map(|it| rests_on(it.index)).unzip();
            trace::hint(Hint::RestsOn(objects[0], bytes));
        }
        trace::record(|| self.reproduce(element, &wrong));
        let is_pictured = state::current().checks.failures.len() < PICTURED_FAILURES;
        let mismatch = Mismatch {
            title: self.title.clone(),
            element,
            differing,
            compared,
            examples: wrong.iter().take(SHOWN).map(|entry| self.example(element, entry)).collect(),
            launch: self.launch,
            picture: is_pictured.then(|| self.picture(element, &wrong)).flatten(),
        };
        self.test.session().fail(Some(check), Cause::Mismatch(Box::new(mismatch)))
    }

    fn item(&self, element: Type, index: usize) -> Option<usize> {
        let items = self.launch?.items();
        let item = match &self.item_of {
            Some(item_of) => item_of(index),
            None => (self.bytes.len() / element.size() == items).then_some(index)?,
        };
        (item < items).then_some(item)
    }

    fn example(&self, element: Type, wrong: &Wrong) -> WrongElement {
        let item = self.item(element, wrong.index);
        WrongElement {
            index: wrong.index,
            item,
            lane: item.zip(self.lane_of.as_ref()).map(|(item, lane_of)| lane_of(item)),
            want: wrong.want.clone(),
            got: wrong.got,
            note: self.note.as_ref().map(|note| note(wrong.index)),
        }
    }

    fn picture(&self, element: Type, wrong: &[Wrong]) -> Option<Picture> {
        let launch = self.launch?;
        let mut items: Vec<usize> = wrong.iter().filter_map(|entry| self.item(element, entry.index)).collect();
        items.sort_unstable();
        items.dedup();
        let drawn = 0..launch.items().min(Picture::MAX_ITEMS);
        (!items.is_empty()).then(|| Picture {
            global: launch.global[..launch.dimensions].to_vec(),
            local: launch.local.map(|local| local[..launch.dimensions].to_vec()),
            wrong: items,
            lanes: self.lane_of.as_ref().map_or(Vec::new(), |lane_of| drawn.map(lane_of).collect()),
        })
    }

    fn reproduce(&self, element: Type, wrong: &[Wrong]) -> Action {
        let expectation = |entry: &Wrong| Expectation::Element {
            memory: self.memory,
            element,
            index: entry.index,
            want: entry.want.clone(),
            was_unwritten: is_unwritten(element, entry.got),
        };
        Action::Mismatch(Some(self.memory), wrong.iter().take(REPRODUCED).map(expectation).collect())
    }
}
