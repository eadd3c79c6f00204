package dev.lru.freshness.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * One kind of cached data in {@link ShopStressTest}. Every component of this package that implements it takes part.
 */
interface Traffic {

    /** A name that is only ever written by work that is rolled back. */
    String UNDONE = "undone";

    /** The work of one request. It changes at most the row with this id, and gives it the name if it commits. */
    interface Request {
        void run(Shop shop, int id, String name, Random random) throws Exception;
    }

    /** One that changes a row evicts or puts its key in {@link Shop#NAMES}, and calls {@link #changed}. */
    List<Request> requests();

    /** Called after each change of a row, in its transaction, to evict what no other traffic's annotations reach. */
    default void evict(Shop shop, int id) {}

    /** Compares what is cached with the rows, once every request has ended. Returns how many values it found. */
    int check(Shop shop);

    /** Tells every kind of traffic that the row has changed, and returns its name. */
    static String changed(Shop shop, int id, String name) {
        shop.context.getBeansOfType(Traffic.class).values().forEach(traffic -> traffic.evict(shop, id));
        return slowly(name);
    }

    /** Lets other requests in between a step and what follows from it. */
    static <T> T slowly(T value) {
        LockSupport.parkNanos(500_000);
        return value;
    }

    /** Returns 1 if there is a cached value, which must then be the expected one, and otherwise 0. */
    static int compare(String what, Object cached, Object expected) {
        if (cached == null) {
            return 0;
        }
        assertThat(cached).as(what).isEqualTo(expected);
        return 1;
    }
}
