package dev.lru.annotation;

import static dev.lru.freshness.Work.start;

import dev.lru.freshness.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.provider.Arguments;

/** Shares shops among the tests of a class. Each test finds them empty, and must leave no bookkeeping behind. */
abstract class Shops {

    private static final Map<List<Object>, Shop> SHOPS = new HashMap<>();

    private final List<Shop> used = new ArrayList<>();

    Shop shop(String... settings) {
        return shop(Shop.Kind.CLASS_PROXY, settings);
    }

    Shop shop(Shop.Kind kind, String... settings) {
        Shop shop = SHOPS.computeIfAbsent(List.of(kind, List.of(settings)), absent -> new Shop(kind, settings));
        shop.empty();
        used.add(shop);
        return shop;
    }

    @AfterEach
    void nothingIsLeftBehind() {
        used.forEach(Shop::assertTidy);
    }

    @AfterAll
    static void closeShops() {
        SHOPS.values().forEach(Shop::close);
        SHOPS.clear();
    }

    static Stream<Arguments> pairs(Object[] first, Object[] second) {
        return Stream.of(first).flatMap(one -> Stream.of(second).map(other -> Arguments.of(one, other)));
    }

    /** Runs the work on another thread, and so outside the caller's transaction and load. */
    static <T> T elsewhere(Callable<T> work) {
        return result(start(work));
    }

    static <T> T result(CompletableFuture<T> future) {
        return Work.unchecked(() -> Work.result(future));
    }
}
