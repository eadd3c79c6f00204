package dev.lru.freshness;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One way to put an application together. */
record Setup(Route route, Advice advice, Backend backend, List<String> properties) {

    enum Route {
        SHORTCUT,
        /** A custom resolver leaves every call to Spring's own logic. */
        SPRING
    }

    enum Advice {
        CACHE_OUTSIDE,
        CACHE_INSIDE
    }

    enum Backend {
        JDBC,
        JPA,
        R2DBC
    }

    static Setup jdbc(String... properties) {
        return new Setup(Route.SHORTCUT, Advice.CACHE_OUTSIDE, Backend.JDBC, List.of(properties));
    }

    static Stream<Setup> bothRoutes(String... properties) {
        return Stream.of(Route.values())
                .map(route -> new Setup(route, Advice.CACHE_OUTSIDE, Backend.JDBC, List.of(properties)));
    }

    static Stream<Setup> bothRoutesAndOrders(Backend... backends) {
        List<Setup> setups = new ArrayList<>();
        for (Backend backend : backends) {
            for (Route route : Route.values()) {
                for (Advice advice : Advice.values()) {
                    setups.add(new Setup(route, advice, backend, List.of()));
                }
            }
        }
        return setups.stream();
    }

    @Override
    public String toString() {
        return route + " " + advice + " " + backend;
    }
}
