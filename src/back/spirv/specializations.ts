import { WORK_GROUP_SIZE_TYPE } from "../../lang/builtins/declarations.ts";
import type { Scalar } from "../../lang/constants.ts";
import { hasFields, INT, isNumeric, type NumericType, numericType, type Type, UINT } from "../../lang/types.ts";
import { dependsOnSpecialization } from "../../ssa/specializations.ts";
import { type Binary, type Expression, specializedLengthOf, type Variable } from "../../tree/nodes.ts";
import { leftSpine } from "../../tree/queries.ts";
import type { Id } from "./assembler.ts";
import { scalarWords } from "./constants.ts";
import type { ModuleContext } from "./context.ts";
import { BuiltIn, Decoration } from "./enums.ts";
import { Op } from "./opcodes.ts";
import {
  binary,
  construct,
  convert,
  type Operand,
  partsOf,
  type Sink,
  scalarsOf,
  swizzle,
  unary,
} from "./operators.ts";

/** All else that the operators can give works on floats, which `OpSpecConstantOp` does not. */
function isSpecializable(op: number): boolean {
  const isOnIntegers = op >= Op.LogicalEqual && op <= Op.SLessThanEqual;
  const isOnBits = op >= Op.ShiftRightLogical && op <= Op.Not;
  return isOnIntegers || isOnBits || OTHER_SPECIALIZABLE.has(op);
}

const OTHER_SPECIALIZABLE = new Set<number>([
  ...[Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.UDiv, Op.SDiv, Op.UMod, Op.SRem],
  ...[Op.SConvert, Op.FConvert, Op.VectorShuffle, Op.CompositeExtract],
]);

/** Specialization constants, and the constant expressions that depend on them. */
export class Specializations implements Sink {
  readonly context: ModuleContext;
  readonly isConstant = true;
  private readonly variables = new Map<Variable, Id>();
  private readonly ids = new Set<Id>();
  private workgroupSizeId: Id | undefined;

  constructor(context: ModuleContext) {
    this.context = context;
  }

  has(id: Id): boolean {
    return this.ids.has(id);
  }

  private adopt(id: Id): Id {
    this.ids.add(id);
    return this.context.constants.adopt(id);
  }

  emit(op: number, type: Type, operands: readonly number[]): Id {
    const { constants } = this.context;
    if (op === Op.CompositeConstruct) return this.adopt(constants.shared(Op.SpecConstantComposite, type, operands));
    if (!isSpecializable(op)) return this.refuse();
    return this.adopt(constants.shared(Op.SpecConstantOp, type, [op, ...operands]));
  }

  private refuse(): Id {
    const hint = "compute it in a variable that is not `const`";
    return this.context.refuse("SPIR-V cannot compute this constant from a specialization constant", hint);
  }

  private scalar(type: NumericType, value: Scalar, constantId: number): Id {
    const { assembler, types } = this.context;
    const id =
      type.scalar === "bool"
        ? assembler.newGlobal(value === 0 ? Op.SpecConstantFalse : Op.SpecConstantTrue, types.of(type), [])
        : assembler.newGlobal(Op.SpecConstant, types.of(type), scalarWords(value, type.scalar));
    assembler.decorate(id, Decoration.SpecId, constantId);
    return this.adopt(id);
  }

  /** `gl_WorkGroupSize`, which sets the size of the workgroup by being declared. */
  workgroupSize(): Id {
    if (this.workgroupSizeId !== undefined) return this.workgroupSizeId;
    const { assembler, constants, module, types } = this.context;
    const layout = module.settings.inputLayout;
    const sizes = [layout.local_size_x, layout.local_size_y, layout.local_size_z];
    const parts = [layout.local_size_x_id, layout.local_size_y_id, layout.local_size_z_id].map((id, axis) =>
      id === undefined ? constants.uint(sizes[axis] ?? 1) : this.scalar(UINT, sizes[axis] ?? 1, id),
    );
    this.workgroupSizeId = assembler.newGlobal(Op.SpecConstantComposite, types.of(WORK_GROUP_SIZE_TYPE), parts);
    assembler.decorate(this.workgroupSizeId, Decoration.BuiltIn, BuiltIn.WorkgroupSize);
    return this.adopt(this.workgroupSizeId);
  }

  variable(variable: Variable): Id {
    if (variable.name === "gl_WorkGroupSize") return this.workgroupSize();
    let id = this.variables.get(variable);
    if (id !== undefined) return id;
    const { type, constant, layout } = variable;
    const initializer = this.context.module.specializations.get(variable);
    if (layout.constant_id !== undefined) {
      id = this.scalar(type as NumericType, constant?.[0] ?? 0, layout.constant_id);
      this.context.assembler.name(id, variable.name);
    } else {
      id = initializer === undefined ? this.refuse() : this.expression(initializer);
    }
    this.variables.set(variable, id);
    return id;
  }

  private operand(node: Expression): Operand {
    return { id: this.expression(node), type: node.type };
  }

  expression(node: Expression): Id {
    if (node.constant !== null && !dependsOnSpecialization(node))
      return this.context.constants.of(node.type, node.constant);
    switch (node.kind) {
      case "variable":
        return this.variable(node.ref);
      case "unary":
        return node.op === "+"
          ? this.expression(node.operands[0])
          : unary(this, node.op, this.operand(node.operands[0]));
      case "binary":
        return this.chain(node);
      case "conditional": {
        const [condition, ...choices] = node.operands.map((operand) => this.operand(operand));
        return this.choose(condition.id, choices[0], choices[1]);
      }
      case "convert":
        return convert(this, node.type as NumericType, this.operand(node.operands[0]));
      case "construct":
        return this.construct(node.type, node.operands);
      case "swizzle":
        return swizzle(this, this.operand(node.operands[0]), node.ref.components);
      case "member": {
        const [base] = node.operands;
        const index = hasFields(base.type) ? base.type.fields.indexOf(node.ref) : 0;
        return this.emit(Op.CompositeExtract, node.type, [this.expression(base), index]);
      }
      case "index":
        return this.index(node.type, node.operands[0], node.operands[1]);
      case "length": {
        const { type } = node.operands[0];
        const length = type.kind === "array" ? specializedLengthOf(type) : null;
        if (length !== null) return convert(this, INT, this.operand(length));
        return this.context.constants.of(INT, node.constant ?? [0]);
      }
      default:
        return this.refuse();
    }
  }

  private chain(node: Binary): Id {
    const spine = leftSpine(node);
    // Floats may take part in a stretch at the start that is not specialized.
    const first = spine.findIndex(
      (link) => link.operands[1].constant === null || dependsOnSpecialization(link.operands[1]),
    );
    const start = dependsOnSpecialization(spine[0].operands[0]) ? 0 : Math.max(first, 0);
    let left = this.operand(spine[start].operands[0]);
    for (const { op, type, operands } of spine.slice(start)) {
      const right = this.operand(operands[1]);
      left = op === "," ? right : { id: binary(this, op, type, left, right), type };
    }
    return left.id;
  }

  private choose(condition: Id, whenTrue: Operand, whenFalse: Operand): Id {
    const { type } = whenTrue;
    if (type.kind === "scalar") return this.emit(Op.Select, type, [condition, whenTrue.id, whenFalse.id]);
    const others = partsOf(this, whenFalse);
    const parts = partsOf(this, whenTrue).map((part, index) => this.choose(condition, part, others[index]));
    return this.emit(Op.CompositeConstruct, type, parts);
  }

  /** An index that is itself specialized chooses among all the parts. */
  private index(type: Type, base: Expression, index: Expression): Id {
    if (!dependsOnSpecialization(index)) {
      return this.emit(Op.CompositeExtract, type, [this.expression(base), Number(index.constant?.[0])]);
    }
    const wanted = this.operand(index);
    const chosen = partsOf(this, this.operand(base)).reduce((earlier, part, position) => {
      const here = { id: this.context.constants.of(index.type, [position]), type: index.type };
      return { id: this.choose(binary(this, "==", index.type, wanted, here), part, earlier), type };
    });
    return chosen.id;
  }

  private construct(type: Type, nodes: readonly Expression[]): Id {
    const args = nodes.map((node) => this.operand(node));
    if (!isNumeric(type) || (type.kind === "matrix" && args[0].type.kind === "matrix"))
      return construct(this, type, args);
    const scalarType = numericType(type.scalar);
    const scalars = args.flatMap((argument) => scalarsOf(this, argument)).slice(0, type.size);
    const parts = scalars.map((scalar) => ({ id: convert(this, scalarType, scalar), type: scalarType }));
    return construct(this, type, parts);
  }
}
