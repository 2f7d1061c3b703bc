//! Prints statements, as lines.

use super::Printer;
use super::values::{Spelling, spelling};
use crate::Type;
use crate::generate::plan::*;

fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

pub fn braced(opening: String, body: Vec<String>, closing: &str) -> Vec<String> {
    [opening].into_iter().chain(indented(body)).chain([closing.to_owned()]).collect()
}

impl Printer<'_> {
    fn block(&self, function: &Function, block: &[Stmt]) -> Vec<String> {
        block.iter().flat_map(|statement| self.statement(function, statement)).collect()
    }

    pub(super) fn leave(&self, function: &Function) -> String {
        function.result.map_or("return;".into(), |result| format!("return {};", self.name(result)))
    }

    pub(super) fn statement(&self, function: &Function, statement: &Stmt) -> Vec<String> {
        let block = |block| self.block(function, block);
        let line = match statement {
            Stmt::If(condition, then, otherwise) => {
                let head = format!("if ({})", self.bare(condition));
                return match &block(then)[..] {
                    [line] if otherwise.is_empty() => vec![format!("{head} {line}")],
                    then if otherwise.is_empty() => braced(head + " {", then.into(), "}"),
                    then => {
                        let opening = [head + " {"].into_iter().chain(indented(then.into()));
                        opening.chain(braced("} else {".into(), block(otherwise), "}")).collect()
                    }
                };
            }
            Stmt::Loop { form, counter, count, body } => {
                let (counter, count) = (self.name(*counter), self.term(count));
                let (opening, closing) = match form {
                    LoopForm::For => (format!("for ({counter} = 0; {counter} < {count}; {counter}++) {{"), "}".into()),
                    LoopForm::While => (format!("{counter} = 0; while ({counter}++ < {count}) {{"), "}".into()),
                    LoopForm::Do => (format!("{counter} = 0; do {{"), format!("}} while (++{counter} < {count});")),
                    LoopForm::Goto => (
                        format!("{counter} = 0; again_{counter}: {{"),
                        format!("}} if (++{counter} < {count}) goto again_{counter};"),
                    ),
                };
                return braced(opening, block(body), &closing);
            }
            Stmt::For { counter, start, condition, next, body } => {
                let [start, next] =
                    [start, next].map(|value| self.assignment(&Lvalue::of(*counter), &Operand::Value(value.clone())));
                return braced(format!("for ({start}; {}; {next}) {{", self.bare(condition)), block(body), "}");
            }
            Stmt::Labelled(label, body) => return [block(body), vec![format!("label{label}: ;")]].concat(),
            Stmt::Switch(selector, arms) => {
                let mut lines = vec![format!("switch ({}) {{", self.value(selector))];
                for arm in arms {
                    let label = arm.label.map_or("default:".into(), |label| format!("case {label}:"));
                    lines.push(if arm.body.is_empty() { label + " ;" } else { label });
                    lines.extend(indented(block(&arm.body)));
                }
                lines.push("}".into());
                return lines;
            }
            Stmt::Assign(to, value) => self.assignment(to, value) + ";",
            Stmt::Jump(Jump::Goto(label)) => format!("goto label{label};"),
            Stmt::Jump(Jump::Break) => "break;".into(),
            Stmt::Jump(Jump::Continue) => "continue;".into(),
            Stmt::Jump(Jump::Return) => self.leave(function),
            Stmt::Call { function, arguments, to } => self.call(*function, arguments, to.as_ref()),
            Stmt::Barrier(execution_scope, fence) => {
                let flags = [(Space::Local, "CLK_LOCAL_MEM_FENCE"), (Space::Global, "CLK_GLOBAL_MEM_FENCE")];
                let flags: Vec<&str> = flags.iter().filter(|flag| fence.covers(flag.0)).map(|flag| flag.1).collect();
                format!(
                    "{}barrier({});",
                    if *execution_scope == ExecutionScope::SubGroup { "sub_group_" } else { "" },
                    flags.join(" | ")
                )
            }
            Stmt::Collective { execution_scope, kind, to, value, only_if } => {
                let guard =
                    only_if.as_ref().map_or(String::new(), |condition| format!("if ({}) ", self.bare(condition)));
                format!("{guard}{} = {};", self.lvalue(to), self.collective(*execution_scope, kind, value))
            }
            Stmt::Atomic(op, to, value) => {
                format!("atomic_{}(&{}, {});", op.word(), self.lvalue(to), self.value(value))
            }
        };
        vec![line]
    }

    fn assignment(&self, to: &Lvalue, value: &Operand) -> String {
        if let Part::Run(width) = to.part {
            return format!("vstore{width}({}, 0, &{})", self.operand(value), self.lvalue(to));
        }
        if let Operand::Value(Expr::Binary(op, operands)) = value
            && let Spelling::Arithmetic(symbol) = spelling(*op)
            && self.has_short_form(to, *op, &operands[0])
        {
            return format!("{} {symbol}= {}", self.lvalue(to), self.value(&operands[1]));
        }
        format!("{} = {}", self.lvalue(to), self.operand(value))
    }

    /// Whether `to op= right` means the same as `to = left op right`.
    fn has_short_form(&self, to: &Lvalue, op: Op, left: &Expr) -> bool {
        let old = Expr::Load(to.clone());
        let is_widened =
            || *left == old.clone().convert(Conversion::Plain, Type::Uint) && is_promoted(self.plan.number_type(&old));
        *left == old || is_widened() && !matches!(op, Op::Shl | Op::Shr)
    }

    fn call(&self, function: usize, arguments: &[Operand], to: Option<&Lvalue>) -> String {
        let argument = |(&parameter, argument): (&VariableId, &Operand)| match self.plan.variables[parameter].space {
            Space::Pointer => format!("&{}", self.operand(argument)),
            _ => self.operand(argument),
        };
        let given = self.plan.functions[function].parameters.iter().zip(arguments).map(argument);
        let all: Vec<String> = given.chain(self.passed_on(function).map(|id| self.name(id))).collect();
        let to = to.map_or(String::new(), |to| format!("{} = ", self.lvalue(to)));
        format!("{to}{}({});", self.function_name(function), all.join(", "))
    }

    fn collective(&self, execution_scope: ExecutionScope, kind: &Collective, value: &Expr) -> String {
        let name = kind.name(execution_scope);
        let ballot = || format!("sub_group_ballot(as_int({}))", self.value(value));
        match kind.plain() {
            Collective::Elect => format!("{name}() != 0"),
            Collective::AllEqual => format!("{name}({}) != 0", self.value(value)),
            Collective::Ballot(BallotUse::Component(component)) => format!("{}.s{component}", ballot()),
            Collective::Ballot(_) => format!("{name}({})", ballot()),
            Collective::ShuffleXor(distance) | Collective::ShuffleUp(distance) | Collective::ShuffleDown(distance) => {
                format!("{name}({}, {distance}u)", self.value(value))
            }
            Collective::Any | Collective::All => format!("{name}(as_int({})) != 0", self.value(value)),
            Collective::Broadcast(from) | Collective::Shuffle(from) => {
                let id = |size: String| format!(", {} % {size}", self.term(from));
                let ids: String = match execution_scope {
                    ExecutionScope::SubGroup => id("get_sub_group_size()".into()),
                    ExecutionScope::WorkGroup => {
                        (0..self.plan.launch.local.len()).map(|axis| id(format!("get_local_size({axis})"))).collect()
                    }
                };
                format!("{name}({}{ids})", self.value(value))
            }
            _ => format!("{name}({})", self.value(value)),
        }
    }
}
