package dev.lru.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The JVM's operand stack, reduced to which of its slots are sure to hold the value that is followed, such as {@code this}. */
final class OperandStack {

    private final Map<Object, List<Boolean>> atLabels = new HashMap<>();
    private List<Boolean> slots = new ArrayList<>();

    /** False after a jump or a return, until the next instruction that can be reached. */
    private boolean live = true;

    void push(boolean isThis) {
        slots.add(isThis);
    }

    void pushOthers(int count) {
        for (int i = 0; i < count; i++) {
            push(false);
        }
    }

    /** Returns whether any popped slot held {@code this}. */
    boolean pop(int count) {
        List<Boolean> top = top(count);
        boolean heldThis = top.contains(true);
        top.clear();
        return heldThis;
    }

    /** Which of so many top slots hold the followed value, counted from the lowest. */
    Set<Integer> followedAmongTop(int count) {
        return IntStream.range(0, count).filter(top(count)::get).boxed().collect(Collectors.toSet());
    }

    void followTop() {
        top(1).set(0, true);
    }

    /** Copies the top slots, and inserts the copy that many further down. */
    void duplicate(int count, int below) {
        slots.addAll(slots.size() - count - below, List.copyOf(top(count)));
    }

    void branchTo(Object label) {
        atLabels.merge(label, new ArrayList<>(slots), OperandStack::join);
    }

    void endPath() {
        live = false;
    }

    void arriveAt(Object label) {
        List<Boolean> branched = atLabels.remove(label);
        if (branched != null) {
            slots = live ? join(slots, branched) : branched;
            live = true;
        }
    }

    /** Takes the compiler's word where only a handler or a jump back leads, and checks the count anywhere else. */
    void expectHeight(int height) {
        if (!live) {
            slots.clear();
            pushOthers(height);
            live = true;
        } else if (slots.size() != height) {
            throw new IllegalStateException("Lost track of the operand stack");
        }
    }

    private List<Boolean> top(int count) {
        return slots.subList(slots.size() - count, slots.size());
    }

    private static List<Boolean> join(List<Boolean> one, List<Boolean> other) {
        for (int i = 0; i < one.size(); i++) {
            one.set(i, one.get(i) && other.get(i));
        }
        return one;
    }
}
