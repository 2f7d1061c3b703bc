//! Prints a plan as OpenCL C.

mod lvalues;
mod statements;
mod values;

use super::feature::Feature;
use super::plan::*;
use super::usage::Usage;
use std::collections::BTreeSet;

pub const KERNEL: &str = "generated";
/// A kernel with sub-groups records `sub-group id * LANE_RADIX + lane` in its last argument.
pub const LANE_RADIX: u32 = 1000;
pub const LARGEST_LANE: u32 = LANE_RADIX * LANE_RADIX;

pub struct Printer<'a> {
    plan: &'a Plan,
    pub usage: Usage,
    structs: Vec<usize>,
}

fn qualifier(space: Space) -> &'static str {
    match space {
        Space::Private | Space::Pointer | Space::Argument => "private ",
        Space::Local => "local ",
        Space::Global => "global ",
        Space::Input => "global const ",
        Space::Constant => "constant ",
    }
}

impl<'a> Printer<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let usage = Usage::of(plan);
        Self { plan, structs: usage.structs(plan), usage }
    }

    pub fn source(&self) -> String {
        let mut lines = Vec::new();
        if self.usage.has(Feature::SubGroups) && self.plan.version().0 == 2 {
            lines.extend(
                ["#ifdef cl_khr_subgroups", "#pragma OPENCL EXTENSION cl_khr_subgroups : enable", "#endif"]
                    .map(Into::into),
            );
        }
        let enable =
            |feature: Feature| feature.extension().map(|name| format!("#pragma OPENCL EXTENSION {name} : enable"));
        let types = [Feature::Halves, Feature::Doubles].into_iter();
        lines.extend(types.filter(|&feature| self.usage.has(feature)).filter_map(enable));
        let special = [(Feature::NonFinite, "infinities and NaNs"), (Feature::Denormals, "denormals")];
        let special = special.into_iter().filter(|&(feature, _)| self.usage.has(feature));
        lines.extend(special.map(|(_, values)| format!("// Values may be {values}.")));
        lines.extend(self.structs.iter().map(|&index| self.definition(index)));
        lines.extend(self.usage.functions.iter().flat_map(|&index| self.function(index)));
        lines.join("\n") + "\n"
    }

    /// All that the source declares at file scope.
    pub fn names(&self) -> Vec<String> {
        let structs = self.structs.iter().map(|&index| self.type_name(Ty::Struct(index)));
        structs.chain(self.usage.functions.iter().map(|&index| self.function_name(index))).collect()
    }

    /// Variables are numbered without gaps, among those of their kind.
    pub fn name(&self, id: VariableId) -> String {
        let stem = |id: VariableId| match self.plan.variables[id] {
            Variable { space: Space::Private, ty: Ty::Struct(_) } => "s",
            Variable { space: Space::Private, ty: Ty::Array(..) } => "a",
            Variable { space: Space::Private, ty: Ty::Pointer(_) } => "q",
            Variable { space: Space::Private, .. } => "v",
            Variable { space: Space::Pointer, .. } => "p",
            Variable { space: Space::Argument, .. } => "arg",
            Variable { space: Space::Local, .. } => "tile",
            Variable { space: Space::Global, .. } => "out",
            Variable { space: Space::Input | Space::Constant, .. } => "in",
        };
        format!("{}{}", stem(id), self.usage.variables.range(..id).filter(|&&other| stem(other) == stem(id)).count())
    }

    fn type_name(&self, ty: Ty) -> String {
        match ty {
            Ty::Number(ty) | Ty::Array(ty, _) => ty.to_string(),
            Ty::Pointer(Pointer { space, to }) => format!("{}{to} *", space.map_or("", qualifier)),
            Ty::Struct(index) => format!("S{}", self.structs.partition_point(|&other| other < index)),
        }
    }

    fn function_name(&self, index: usize) -> String {
        if self.is_kernel(index) { KERNEL.into() } else { format!("f{}", self.usage.functions.range(..index).count()) }
    }

    fn is_kernel(&self, index: usize) -> bool {
        index + 1 == self.plan.functions.len()
    }

    fn definition(&self, index: usize) -> String {
        let (declared, ty) = (&self.plan.structs[index], Ty::Struct(index));
        let member = |member: &Member| {
            let array = member.array.map_or(String::new(), |length| format!("[{length}]"));
            format!("{} m{}{array}; ", self.type_name(member.ty), member.id)
        };
        let mut members: String = declared.members.iter().map(member).collect();
        if let filler @ 1.. = self.plan.layout(ty).filler {
            members += &format!("uchar filler[{filler}]; ");
        }
        let packed = if declared.packed { "__attribute__((packed)) " } else { "" };
        format!("typedef struct {packed}{{ {members}}} {};", self.type_name(ty))
    }

    fn parameter(&self, id: VariableId) -> String {
        let Variable { space, ty } = self.plan.variables[id];
        let (ty_name, name) = (self.type_name(ty), self.name(id));
        match (space, ty) {
            (Space::Private, Ty::Array(_, length)) => format!("{ty_name} {name}[{length}]"),
            (Space::Private, Ty::Pointer(_)) => format!("{ty_name}{name}"),
            (Space::Private | Space::Argument, _) => format!("{ty_name} {name}"),
            (Space::Pointer, _) => format!("{ty_name} *{name}"),
            _ => format!("{}{ty_name} *{name}", qualifier(space)),
        }
    }

    /// The kernel's arguments and arrays that a function needs passed on.
    fn passed_on(&self, function: usize) -> impl Iterator<Item = VariableId> {
        let variables = Usage::from(self.plan, function).variables;
        variables.into_iter().filter(|&id| self.plan.variables[id].space >= Space::Argument)
    }

    fn function(&self, index: usize) -> Vec<String> {
        let (plan, function) = (self.plan, &self.plan.functions[index]);
        let mut own = Usage::within(plan, &function.body);
        let (mut body, mut parameters) = (Vec::new(), Vec::new());
        let result = if self.is_kernel(index) {
            parameters.extend(self.usage.arguments(plan).into_iter().map(|id| self.parameter(id)));
            for &id in self.usage.variables.iter().filter(|&&id| plan.variables[id].space == Space::Local) {
                let ty = plan.variables[id].ty;
                let length = plan.launch.group_size() * ty.length();
                body.push(format!("local {} {}[{length}];", self.type_name(ty), self.name(id)));
            }
            if self.usage.has(Feature::SubGroups) {
                own.queries.insert(Query::Gid);
                parameters.push("global uint *lanes".into());
                body.push(format!("lanes[gid] = get_sub_group_id() * {LANE_RADIX} + get_sub_group_local_id();"));
            }
            "kernel void".into()
        } else {
            let all = function.parameters.iter().copied().chain(self.passed_on(index));
            parameters.extend(all.map(|id| self.parameter(id)));
            function.result.map_or("void".into(), |id| self.type_name(plan.variables[id].ty))
        };
        body.splice(..0, self.ids(own.queries));
        if self.usage.has(Feature::Rounding) {
            // At file scope it would reach the other kernels of a shared program.
            body.insert(0, "#pragma OPENCL FP_CONTRACT OFF".into());
        }
        own.variables.extend(function.result);
        own.variables.retain(|&id| plan.variables[id].space == Space::Private && !function.parameters.contains(&id));
        body.extend(self.declaring(function, own.variables));
        body.extend(function.result.map(|_| self.leave(function)));

        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        statements::braced(format!("{result} {}({parameters}) {{", self.function_name(index)), body, "}")
    }

    /// A function's statements. A variable is declared by its first assignment, or else just before its first use.
    fn declaring(&self, function: &Function, mut undeclared: BTreeSet<VariableId>) -> Vec<String> {
        let mut lines = Vec::new();
        let declaration = |id: VariableId| format!("{};", self.parameter(id));
        for statement in &function.body {
            let mut used = Usage::within(self.plan, std::slice::from_ref(statement)).variables;
            used.extend(function.result);
            let mut text = self.statement(function, statement);
            if let Stmt::Assign(to, _) | Stmt::Collective { to, .. } | Stmt::Call { to: Some(to), .. } = statement
                && text[0].starts_with(&format!("{} = ", self.name(to.variable)))
                && undeclared.remove(&to.variable)
            {
                text[0] = text[0].replacen(&self.name(to.variable), &self.parameter(to.variable), 1);
            }
            let due: Vec<String> = used.into_iter().filter(|id| undeclared.remove(id)).map(declaration).collect();
            lines.extend((!due.is_empty()).then(|| due.join(" ")).into_iter().chain(text));
        }
        lines.extend(undeclared.into_iter().map(declaration));
        lines
    }

    /// Declares those of `lid`, `gid` and `size` that a function uses.
    fn ids(&self, mut used: BTreeSet<Query>) -> Vec<String> {
        let launch = &self.plan.launch;
        let axes = 0..launch.local.len();
        let linear = |id: &str, size: &str| {
            let mut outer_first = axes.clone().rev();
            let last = outer_first.next().map(|axis| format!("get_{id}({axis})")).unwrap_or_default();
            outer_first.fold(last, |outer, axis| {
                let outer = if outer.contains('+') { format!("({outer})") } else { outer };
                format!("{outer} * get_{size}({axis}) + get_{id}({axis})")
            })
        };
        let gid = match launch.offset[..] {
            [0] => "get_global_id(0)".into(),
            [_] => "get_global_id(0) - get_global_offset(0)".into(),
            _ => {
                used.extend(used.contains(&Query::Gid).then_some(Query::Lid));
                format!("({}) * {} + lid", linear("group_id", "num_groups"), launch.group_size())
            }
        };
        let size = axes.clone().map(|axis| format!("get_local_size({axis})")).collect::<Vec<_>>().join(" * ");
        let ids = [(Query::Lid, linear("local_id", "local_size")), (Query::Gid, gid), (Query::Size, size)];
        let wanted = ids.into_iter().filter(|(query, _)| used.contains(query));
        wanted.map(|(query, value)| format!("uint {} = {value};", values::query(query))).collect()
    }
}
