package dev.lru.core.internal;

import dev.lru.core.internal.column.ObjectColumn;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the entries that have a label, which stands for a tag or for a key that they were computed from. */
final class LabelIndex {

    /** Many small maps, so that none pauses for long when it grows. */
    private static final int PARTS = 256;

    /** A few entries may have many labels, but no cache many on average: nothing else bounds their memory. */
    private static final int LINKS_FOR_EACH_ENTRY = 128;

    private static final int SPARE_LINKS = 100_000;

    private static final class Member {
        final long[] labels;
        final Link[] links;
        int slot;

        Member(long[] labels, int slot) {
            this.labels = labels;
            this.links = new Link[labels.length];
            this.slot = slot;
        }
    }

    /** One entry's place in the list of one label. */
    private static final class Link {
        final Member member;

        @Nullable
        Link before;

        @Nullable
        Link after;

        Link(Member member) {
            this.member = member;
        }
    }

    private final ObjectColumn members = new ObjectColumn();
    private final ObjectColumn parts = new ObjectColumn();

    /** How many links there are beyond the entries' own shares. */
    private long excessLinks;

    boolean hasRoomFor(int labels) {
        return labels <= LINKS_FOR_EACH_ENTRY || excessLinks + labels - LINKS_FOR_EACH_ENTRY <= SPARE_LINKS;
    }

    /** Safe without the lock, if the {@link Gate} then confirms that nothing changed. */
    long[] labels(int slot) {
        return members.get(slot) instanceof Member member ? member.labels : Entry.NO_LABELS;
    }

    /** A slot that has either label, or 0. */
    int find(long label, long other) {
        int slot = find(label);
        return slot != 0 ? slot : find(other);
    }

    private int find(long label) {
        Map<Long, Link> firsts = existingPart(label);
        Link first = firsts == null ? null : firsts.get(label);
        return first == null ? 0 : first.member.slot;
    }

    void add(int slot, long[] labels) {
        Member member = new Member(labels, slot);
        members.set(slot, member);
        excessLinks += labels.length - LINKS_FOR_EACH_ENTRY;
        for (int i = 0; i < labels.length; i++) {
            Link link = new Link(member);
            member.links[i] = link;
            Link next = part(labels[i]).put(labels[i], link);
            if (next != null) {
                link.after = next;
                next.before = link;
            }
        }
    }

    void remove(int slot) {
        if (members.get(slot) instanceof Member member) {
            members.set(slot, null);
            excessLinks -= member.labels.length - LINKS_FOR_EACH_ENTRY;
            for (int i = 0; i < member.labels.length; i++) {
                unlink(member.labels[i], member.links[i]);
            }
        }
    }

    private void unlink(long label, Link link) {
        if (link.after != null) {
            link.after.before = link.before;
        }
        if (link.before != null) {
            link.before.after = link.after;
        } else if (link.after != null) {
            part(label).put(label, link.after);
        } else {
            Map<Long, Link> firsts = part(label);
            firsts.remove(label);
            if (firsts.isEmpty()) {
                parts.set(partNumber(label), null);
            }
        }
    }

    void move(int from, int to) {
        if (members.get(from) instanceof Member member) {
            member.slot = to;
            members.set(to, member);
            members.set(from, null);
        }
    }

    void truncate(int slots) {
        members.truncate(slots);
    }

    /** The number of different labels. */
    int size() {
        return IntStream.range(0, PARTS)
                .map(number -> parts.get(number) instanceof Map<?, ?> part ? part.size() : 0)
                .sum();
    }

    private Map<Long, Link> part(long label) {
        Map<Long, Link> part = existingPart(label);
        if (part == null) {
            part = new HashMap<>();
            parts.set(partNumber(label), part);
        }
        return part;
    }

    @SuppressWarnings("unchecked")
    private @Nullable Map<Long, Link> existingPart(long label) {
        return (Map<Long, Link>) parts.get(partNumber(label));
    }

    private static int partNumber(long label) {
        return (int) (label >>> 40) & (PARTS - 1);
    }
}
