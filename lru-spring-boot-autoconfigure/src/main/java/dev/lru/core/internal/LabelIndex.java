package dev.lru.core.internal;

import dev.lru.core.internal.column.ObjectColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the entries that have a label, which stands for a tag or for a key that they were computed from. */
final class LabelIndex {

    /** Many small maps, so that none pauses for long when it grows. */
    private static final int PARTS = 256;

    /** An entry with more labels is wide. It is found by a scan, since a link takes ten times the memory of a label. */
    static final int MOST_LINKED = 128;

    /** Bounds the memory of the wide entries' labels, and the length of a scan. */
    private static final int MOST_WIDE_LABELS = 2_000_000;

    /** Finds the entries that have either of two labels, one at a time, while each is removed. */
    static final class Search {
        private final long label;
        private final long other;

        /** Wide entries only move down, so a scan from the top meets all that stay. */
        private int unscanned = Integer.MAX_VALUE;

        Search(long label, long other) {
            this.label = label;
            this.other = other;
        }

        /** A slot, or 0. */
        int next(Slots slots) {
            LabelIndex index = slots.labels;
            if (index == null) {
                return 0;
            }
            int slot = index.find(label);
            slot = slot != 0 ? slot : index.find(other);
            if (slot != 0) {
                return slot;
            }
            for (unscanned = Math.min(unscanned, index.wide.size()); unscanned > 0; unscanned--) {
                Member member = index.wide.get(unscanned - 1);
                if (Arrays.binarySearch(member.labels, label) >= 0 || Arrays.binarySearch(member.labels, other) >= 0) {
                    return member.slot;
                }
            }
            return 0;
        }
    }

    private static final class Member {
        final long[] labels;
        final Link[] links;
        int slot;
        int placeAmongWide;

        Member(long[] labels, int slot) {
            this.labels = labels;
            this.links = new Link[labels.length > MOST_LINKED ? 0 : labels.length];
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

    private final List<Member> wide = new ArrayList<>();
    private long wideLabels;

    boolean hasRoomFor(int labels) {
        return labels <= MOST_LINKED || wideLabels + labels <= MOST_WIDE_LABELS;
    }

    /** Safe without the lock, if the {@link Gate} then confirms that nothing changed. */
    long[] labels(int slot) {
        return members.get(slot) instanceof Member member ? member.labels : Entry.NO_LABELS;
    }

    private int find(long label) {
        Map<Long, Link> firsts = existingPart(label);
        Link first = firsts == null ? null : firsts.get(label);
        return first == null ? 0 : first.member.slot;
    }

    void add(int slot, long[] labels) {
        Member member = new Member(labels, slot);
        members.set(slot, member);
        if (labels.length > MOST_LINKED) {
            member.placeAmongWide = wide.size();
            wide.add(member);
            wideLabels += labels.length;
        }
        for (int i = 0; i < member.links.length; i++) {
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
            if (member.labels.length > MOST_LINKED) {
                removeWide(member);
            }
            for (int i = 0; i < member.links.length; i++) {
                unlink(member.labels[i], member.links[i]);
            }
        }
    }

    private void removeWide(Member member) {
        wideLabels -= member.labels.length;
        Member last = wide.get(wide.size() - 1);
        last.placeAmongWide = member.placeAmongWide;
        wide.set(last.placeAmongWide, last);
        wide.remove(wide.size() - 1);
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

    /** The number of different labels among the entries that are not wide. */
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
        return (int) (label >>> 32) & (PARTS - 1);
    }
}
