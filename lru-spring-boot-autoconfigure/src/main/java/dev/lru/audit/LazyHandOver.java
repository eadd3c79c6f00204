package dev.lru.audit;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.springframework.asm.Handle;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Finds a lazy association that a method puts untouched into the record or DTO that it returns, as in
 * {@code new Card(member.getBadges())}. The declared types do not show that. It follows calls within the method's own
 * class and the result's classes, and gives up at any sign that the association may have been loaded.
 */
final class LazyHandOver {

    private static final Pattern LOADS = Pattern.compile("(?is).*(fetch|graph|hint|named|initialize).*");

    /** @param slots the local variables that hold a lazy association when the method begins */
    private record Visit(Class<?> owner, String signature, Set<Integer> slots) {}

    private final Class<?> home;
    private final Set<Class<?>> holders;
    private final Set<Visit> seen = new HashSet<>();
    private final Deque<Visit> pending = new ArrayDeque<>();
    private final Set<String> read = new TreeSet<>();
    private boolean stored;
    private boolean mayBeLoaded;

    private LazyHandOver(Class<?> home, Set<Class<?>> holders) {
        this.home = home;
        this.holders = holders;
    }

    /** As in {@code Member.badges}. The holders are the records and DTOs of which the result consists. */
    static Optional<String> in(Method method, Set<Class<?>> holders) throws IOException {
        LazyHandOver search = new LazyHandOver(method.getDeclaringClass(), holders);
        search.pending.add(new Visit(search.home, MethodBody.signatureOf(method), Set.of()));
        for (Visit next = search.pending.poll(); next != null && !search.mayBeLoaded; next = search.pending.poll()) {
            if (search.seen.add(next)) {
                ClassFileReader.visit(next.owner, next.signature, search.new Reader(next.slots));
            }
        }
        return search.stored && !search.mayBeLoaded ? search.read.stream().findFirst() : Optional.empty();
    }

    /** A builder is nested in the class that it builds. */
    private boolean isHolder(Class<?> type) {
        return holders.contains(type)
                || (type.getSimpleName().endsWith("Builder") && holders.contains(type.getEnclosingClass()));
    }

    private Class<?> classOf(String internalName) {
        return ClassUtils.resolveClassName(internalName.replace('/', '.'), home.getClassLoader());
    }

    private void call(Class<?> owner, String name, String descriptor, Set<Integer> lazySlots) {
        if (owner == home || isHolder(owner)) {
            pending.add(new Visit(owner, name + descriptor, lazySlots));
        } else if (!lazySlots.isEmpty() || LOADS.matcher(name).matches()) {
            mayBeLoaded = true;
        } else if (!BeanScan.isFramework(owner) && !LazyAssociations.isEntity(owner)) {
            // Another bean may have loaded anything. A repository's annotations say whether it has.
            mayBeLoaded |= !LazyAssociations.isPlainQuery(owner, name);
        }
    }

    /** Follows lazy associations where its superclass follows {@code this}. */
    private final class Reader extends MethodBodyReader {

        private final Set<Integer> slots;

        Reader(Set<Integer> slots) {
            super(null, NO_SLOT, body -> {});
            this.slots = new HashSet<>(slots);
        }

        @Override
        public void visitVarInsn(int opcode, int index) {
            if (opcode == Opcodes.ASTORE && stack.followedAmongTop(1).isEmpty()) {
                slots.remove(index);
            } else if (opcode == Opcodes.ASTORE) {
                slots.add(index);
            }
            super.visitVarInsn(opcode, index);
            if (opcode == Opcodes.ALOAD && slots.contains(index)) {
                stack.followTop();
            }
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            stored |= opcode == Opcodes.PUTFIELD && !stack.followedAmongTop(1).isEmpty() && isHolder(classOf(owner));
            super.visitFieldInsn(opcode, owner, name, descriptor);
            if (opcode == Opcodes.GETFIELD) {
                followIfLazy(classOf(owner), name);
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            int taken = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (opcode == Opcodes.INVOKESTATIC ? 1 : 0);
            call(classOf(owner), name, descriptor, stack.followedAmongTop(taken));
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            if (descriptor.startsWith("()L") && name.startsWith("get")) {
                followIfLazy(classOf(owner), StringUtils.uncapitalize(name.substring("get".length())));
            }
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            mayBeLoaded |= !stack.followedAmongTop((Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1)
                    .isEmpty();
            if (arguments.length > 1 && arguments[1] instanceof Handle method) {
                call(classOf(method.getOwner()), method.getName(), method.getDesc(), Set.of());
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        }

        @Override
        public void visitLdcInsn(Object value) {
            mayBeLoaded |= value instanceof String text && LOADS.matcher(text).matches();
            super.visitLdcInsn(value);
        }

        private void followIfLazy(Class<?> owner, String attribute) {
            if (LazyAssociations.isLazy(owner, attribute)) {
                read.add(owner.getSimpleName() + "." + attribute);
                stack.followTop();
            }
        }
    }
}
