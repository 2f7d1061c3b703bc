//! The description of one case.

use super::inputs::Inputs;
use super::{Call, Lanes, Row, Slot, Wanted, Widths, signed};
use crate::support::address_space::AddressSpace;
use crate::support::languages::Languages;
use cl_utest::rand::Rng;
use cl_utest::{Harm, Named, Need, Type, Version};
use std::rc::Rc;

pub(super) type Model = Rc<dyn Fn(&Call) -> Wanted>;

/// A second result, which the expression stores through `p`.
#[derive(Clone)]
pub(super) struct Stored {
    pub element: Type,
    pub space: AddressSpace,
    pub model: Model,
}

/// An expression in `x`, `y` and `z`, and what it may give. The case is named `function::type::variant...`.
#[derive(Clone)]
#[must_use]
pub struct Operation {
    pub(super) function: String,
    variants: String,
    /// Expressions with the same meaning, in which `#` stands for the vector width.
    pub(super) spellings: Vec<String>,
    pub(super) types: Vec<Type>,
    pub(super) lanes: Vec<Lanes>,
    /// The result's element type for scalars and for vectors.
    pub(super) result: [Type; 2],
    pub(super) result_lanes: Lanes,
    pub(super) model: Model,
    pub(super) stored: Option<Stored>,
    pub(super) widths: Widths,
    pub(super) inputs: Inputs,
    pub(super) needs: Vec<Need>,
    pub(super) languages: Languages,
    pub(super) own_kernel: bool,
    harm: Option<Harm>,
}

impl Named for Operation {
    fn name(&self) -> String {
        format!("{}::{}{}", self.function, self.types[0], self.variants)
    }

    fn harm(&self) -> Option<Harm> {
        self.harm
    }
}

impl Operation {
    /// A call of `function` with operands of these types. The result has the type of the first.
    pub fn new(function: &str, types: &[Type], model: impl Fn(&Call) -> Wanted + 'static) -> Self {
        Self {
            function: function.into(),
            variants: String::new(),
            spellings: vec![format!("{function}({})", ["x", "y", "z"][..types.len()].join(", "))],
            types: types.into(),
            lanes: vec![Lanes::Width; types.len()],
            result: [types[0]; 2],
            result_lanes: Lanes::Width,
            model: Rc::new(model),
            stored: None,
            widths: Widths::ANY,
            inputs: Inputs::of(types),
            needs: Vec::new(),
            languages: Languages::by_type(types[0]),
            own_kernel: false,
            harm: None,
        }
    }

    /// Adds a segment to the name.
    pub fn variant(mut self, variant: impl Named) -> Self {
        self.variants = format!("{}::{}", self.variants, variant.name());
        self
    }

    pub fn spelled(self, expression: impl Into<String>) -> Self {
        self.spelled_in_turn([expression.into()])
    }

    /// A default run takes the first expression for scalars, and any one at each vector width.
    pub fn spelled_in_turn(self, expressions: impl IntoIterator<Item = String>) -> Self {
        Self { spellings: expressions.into_iter().collect(), ..self }
    }

    pub fn returns(self, element: Type) -> Self {
        self.returns_by_form(element, element)
    }

    pub fn returns_by_form(self, scalar: Type, vector: Type) -> Self {
        Self { result: [scalar, vector], ..self }
    }

    /// The result is `int`, or a vector of signed integers as wide as the operand's elements.
    pub fn returns_truth(self) -> Self {
        let vector = signed(self.types[0]);
        self.returns_by_form(Type::Int, vector)
    }

    pub fn result_lanes(self, result_lanes: Lanes) -> Self {
        Self { result_lanes, ..self }
    }

    pub fn operand_lanes(mut self, operands: &[usize], lanes: Lanes) -> Self {
        operands.iter().for_each(|&operand| self.lanes[operand] = lanes);
        self
    }

    /// The overload that takes scalars for these operands, and vectors for the rest.
    pub fn with_scalars(&self, operands: &[usize]) -> Self {
        let names: String = operands.iter().map(|&operand| ["x", "y", "z"][operand]).collect();
        self.clone().operand_lanes(operands, Lanes::SCALAR).widths(Widths::VECTORS).variant(format!("scalar_{names}"))
    }

    /// The expression also stores a value of this type through `p`, which points into `space`.
    pub fn stores(self, element: Type, space: AddressSpace, model: impl Fn(&Call) -> Wanted + 'static) -> Self {
        let this = Self { stored: Some(Stored { element, space, model: Rc::new(model) }), ..self };
        if space == AddressSpace::Generic { this.needs_newer(AddressSpace::GENERIC_FEATURE) } else { this }
    }

    pub fn widths(self, widths: Widths) -> Self {
        Self { widths, ..self }
    }

    pub fn needs(mut self, need: Need) -> Self {
        if let Need::Language(major, minor) = need {
            self.languages = self.languages.since(Version(major, minor));
        }
        self.needs.push(need);
        self
    }

    /// A need that OpenCL C 1.x cannot meet.
    pub fn needs_newer(self, need: Need) -> Self {
        self.needs(need).languages(Languages::NEWEST)
    }

    /// Replaces the OpenCL C versions, which otherwise go by the first operand's type.
    pub fn languages(self, languages: Languages) -> Self {
        Self { languages, ..self }
    }

    /// Shares no kernel with other cases, for code that drivers compile differently beside other code.
    pub fn own_kernel(self) -> Self {
        Self { own_kernel: true, ..self }
    }

    /// Replaces the boundary values of one operand.
    pub fn edges(mut self, operand: usize, edges: impl Fn() -> Vec<u64> + 'static) -> Self {
        let others = self.inputs.edges;
        self.inputs.edges = Rc::new(move |asked| if asked == operand { edges() } else { others(asked) });
        self
    }

    /// Draws the random rows of every other work-item this way.
    pub fn also_draw(mut self, draw: impl Fn(&mut dyn Rng) -> Row + 'static) -> Self {
        let usual = self.inputs.draw.expect("the operation has random rows");
        self.inputs.draw =
            Some(Rc::new(move |rng, slot| if slot.item % 2 == 0 { draw(rng) } else { usual(rng, slot) }));
        self
    }

    /// Draws every row this way; there are no boundary values besides.
    pub fn only_draw(mut self, draw: impl Fn(&mut dyn Rng, Slot) -> Row + 'static) -> Self {
        self.inputs.draw = Some(Rc::new(draw));
        self.edges(0, Vec::new)
    }

    /// Keeps to the rows for which `domain` holds at a width.
    pub fn only_where(mut self, domain: impl Fn(Row, usize) -> bool + 'static) -> Self {
        let wider = self.inputs.domain;
        self.inputs.domain = Rc::new(move |row, width| wider(row, width) && domain(row, width));
        self
    }

    /// Keeps to the combinations of boundary values for which `domain` holds, with no random rows.
    pub fn only_edges_where(mut self, domain: impl Fn(Row) -> bool + 'static) -> Self {
        self.inputs.draw = None;
        self.only_where(move |row, _| domain(row))
    }

    /// Two cases that share their kernels: one for ordinary operands, and `::special` for the edges that
    /// `is_special` picks. A driver that mishandles one infinity then keeps its accuracy under test.
    pub fn split(self, is_special: impl Fn(Row) -> bool + Clone + 'static) -> [Self; 2] {
        let special = self.clone().only_edges_where(is_special.clone()).variant("special");
        [self.only_where(move |row, _| !is_special(row)), Self { harm: Some(Harm::EdgeValue), ..special }]
    }

    /// [`split`](Self::split) at operands that are zero, infinite or NaN.
    pub fn split_at_specials(self) -> [Self; 2] {
        let types = self.types.clone();
        let is_special = |value: f64| value == 0.0 || !value.is_finite();
        self.split(move |row| types.iter().zip(row).any(|(element, bits)| is_special(element.real(bits))))
    }
}
