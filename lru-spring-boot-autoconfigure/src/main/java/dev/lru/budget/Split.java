package dev.lru.budget;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Hands out room to whichever cache saves most with the next piece, as in Qureshi and Patt's lookahead (MICRO 2006). */
final class Split {

    private Split() {}

    static void divide(long room, List<Bid> bids, long leastShare) {
        long left = room - bids.stream().mapToLong(Bid::won).sum();
        Queue<Bid> open = new PriorityQueue<>(
                Comparator.comparingDouble(Bid::nanosPerByte).reversed());
        for (Bid bid : bids) {
            if (bid.raise(left)) {
                open.add(bid);
            }
        }
        for (Bid best = open.poll(); best != null; best = open.poll()) {
            if (best.bytesAsked() <= left) {
                left -= best.bytesAsked();
                best.grant(best.bytesAsked());
            }
            if (best.raise(left)) {
                open.add(best);
            }
        }
        // What nobody can show a use for is a margin for those that have shown some.
        List<Bid> winners = bids.stream().filter(bid -> bid.won() > leastShare).toList();
        double margin = (double) Math.max(0, left)
                / (double) winners.stream().mapToLong(Bid::won).sum();
        winners.forEach(bid -> bid.grant((long) (margin * (double) bid.won())));
    }
}
