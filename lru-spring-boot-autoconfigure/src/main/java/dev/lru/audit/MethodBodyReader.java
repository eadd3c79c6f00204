package dev.lru.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ConstantDynamic;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Follows {@code this} through a method's instructions, to tell a call on it from a call on another instance.
 * It can follow a parameter in the same way.
 */
class MethodBodyReader extends MethodVisitor {

    static final int NO_SLOT = -1;

    final OperandStack stack = new OperandStack();

    /** In an inner class, the descriptor of the outer class, whose instance is followed instead. */
    private final @Nullable String outer;

    private final Consumer<MethodBody> whenRead;
    private final int followedSlot;
    private final List<MethodBody.Call> calls = new ArrayList<>();
    private final Set<String> fieldsRead = new HashSet<>();
    private boolean passesThis;

    MethodBodyReader(@Nullable String outer, int followedSlot, Consumer<MethodBody> whenRead) {
        super(SpringAsmInfo.ASM_VERSION);
        this.outer = outer;
        this.followedSlot = followedSlot;
        this.whenRead = whenRead;
    }

    @Override
    public void visitEnd() {
        whenRead.accept(new MethodBody(calls, fieldsRead, passesThis));
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        consume((sizes >> 2) - 1);
        if (opcode != Opcodes.INVOKESTATIC && stack.pop(1)) {
            addCall(owner, name + descriptor, opcode != Opcodes.INVOKESPECIAL);
        }
        stack.pushOthers(sizes & 3);
    }

    /** A lambda or a method reference names its method in a handle, and captures the receiver first. */
    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        int captured = (sizes >> 2) - 1;
        if (captured > 0
                && bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && arguments[1] instanceof Handle method
                && method.getTag() != Opcodes.H_INVOKESTATIC) {
            consume(captured - 1);
            if (stack.pop(1)) {
                addCall(
                        method.getOwner(),
                        method.getName() + method.getDesc(),
                        method.getTag() != Opcodes.H_INVOKESPECIAL);
            }
        } else {
            consume(captured);
        }
        stack.pushOthers(sizes & 3);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        int size = Type.getType(descriptor).getSize();
        switch (opcode) {
            case Opcodes.GETSTATIC -> stack.pushOthers(size);
            case Opcodes.PUTSTATIC -> consume(size);
            case Opcodes.PUTFIELD -> {
                consume(size);
                stack.pop(1);
            }
            default -> {
                if (stack.pop(1)) {
                    fieldsRead.add(name);
                }
                stack.push(name.startsWith("this$") && descriptor.equals(outer));
                stack.pushOthers(size - 1);
            }
        }
    }

    @Override
    public void visitVarInsn(int opcode, int index) {
        switch (opcode) {
            case Opcodes.ALOAD -> stack.push(index == followedSlot);
            case Opcodes.ILOAD, Opcodes.FLOAD -> stack.pushOthers(1);
            case Opcodes.LLOAD, Opcodes.DLOAD -> stack.pushOthers(2);
            case Opcodes.LSTORE, Opcodes.DSTORE -> consume(2);
            default -> consume(1);
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.DUP && opcode <= Opcodes.DUP2_X2) {
            stack.duplicate(1 + (opcode - Opcodes.DUP) / 3, (opcode - Opcodes.DUP) % 3);
        } else if (opcode == Opcodes.SWAP) {
            stack.duplicate(1, 1);
            stack.pop(1);
        } else if ((opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || opcode == Opcodes.ATHROW) {
            consume(opcode == Opcodes.ARETURN ? 1 : 0);
            stack.endPath();
        } else {
            int growth = growth(opcode);
            consume(Math.max(0, -growth));
            stack.pushOthers(Math.max(0, growth));
        }
    }

    /** The change in the stack's height. None of these instructions turns {@code this} into another value. */
    private static int growth(int opcode) {
        if (opcode >= Opcodes.IADD && opcode <= Opcodes.DREM) {
            // These opcodes come in the order int, long, float, double. A long or a double takes two slots.
            return -1 - (opcode - Opcodes.IADD) % 2;
        }
        return switch (opcode) {
            case Opcodes.LCONST_0, Opcodes.LCONST_1, Opcodes.DCONST_0, Opcodes.DCONST_1 -> 2;
            case Opcodes.I2L, Opcodes.I2D, Opcodes.F2L, Opcodes.F2D -> 1;
            case Opcodes.NOP, Opcodes.LALOAD, Opcodes.DALOAD, Opcodes.ARRAYLENGTH -> 0;
            case Opcodes.INEG, Opcodes.LNEG, Opcodes.FNEG, Opcodes.DNEG -> 0;
            case Opcodes.I2F, Opcodes.L2D, Opcodes.F2I, Opcodes.D2L, Opcodes.I2B, Opcodes.I2C, Opcodes.I2S -> 0;
            case Opcodes.POP2, Opcodes.LAND, Opcodes.LOR, Opcodes.LXOR -> -2;
            case Opcodes.LCMP, Opcodes.DCMPL, Opcodes.DCMPG -> -3;
            case Opcodes.IASTORE, Opcodes.FASTORE, Opcodes.AASTORE, Opcodes.BASTORE, Opcodes.CASTORE, Opcodes.SASTORE ->
                -3;
            case Opcodes.LASTORE, Opcodes.DASTORE -> -4;
            default -> opcode <= Opcodes.FCONST_2 ? 1 : -1;
        };
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        stack.pushOthers(opcode == Opcodes.NEWARRAY ? 0 : 1);
    }

    @Override
    public void visitLdcInsn(Object value) {
        boolean wide = value instanceof Long
                || value instanceof Double
                || (value instanceof ConstantDynamic constant && constant.getSize() == 2);
        stack.pushOthers(wide ? 2 : 1);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode != Opcodes.CHECKCAST) {
            consume(opcode == Opcodes.NEW ? 0 : 1);
            stack.pushOthers(1);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        stack.pop(dimensions - 1);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        if (opcode != Opcodes.GOTO) {
            consume(opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE ? 2 : 1);
        }
        stack.branchTo(target);
        if (opcode == Opcodes.GOTO) {
            stack.endPath();
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
        stack.pop(1);
        stack.branchTo(otherwise);
        Arrays.stream(cases).forEach(stack::branchTo);
        stack.endPath();
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        visitTableSwitchInsn(0, 0, otherwise, cases);
    }

    @Override
    public void visitLabel(Label label) {
        stack.arriveAt(label);
    }

    @Override
    public void visitFrame(int kind, int localCount, Object[] locals, int count, Object[] values) {
        int height = 0;
        for (int i = 0; i < count; i++) {
            height += Opcodes.LONG.equals(values[i]) || Opcodes.DOUBLE.equals(values[i]) ? 2 : 1;
        }
        stack.expectHeight(height);
    }

    private void consume(int slots) {
        passesThis |= stack.pop(slots);
    }

    private void addCall(String owner, String signature, boolean virtual) {
        calls.add(new MethodBody.Call(owner.replace('/', '.'), signature, virtual));
    }
}
