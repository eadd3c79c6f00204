package dev.lru.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.test.AutoConfigureLru;
import dev.lru.test.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class SliceTest {

    @Nested
    class Jpa extends JpaSlice {

        @Test
        void cachesNothing(@Autowired Books books) {
            books.save(new Book(1, "first"));
            books.titleOf(1);
            books.save(new Book(1, "second"));

            assertThat(books.titleOf(1)).isEqualTo("second");
        }
    }

    @Nested
    class Mvc extends MvcSlice {

        @Test
        void cachesNothing(@Autowired Reports reports) {
            assertThat(reports.report(1)).isNotEqualTo(reports.report(1));
        }
    }

    @Nested
    @AutoConfigureLru
    class JpaWithTheCache extends JpaSlice {

        @Test
        void cachesUntilTheClockIsAdvanced(@Autowired Books books, @Autowired TestClock clock) {
            books.save(new Book(1, "first"));
            books.titleOf(1);
            books.save(new Book(1, "second"));
            assertThat(books.titleOf(1)).isEqualTo("first");

            clock.advance(Duration.ofMinutes(10));
            assertThat(books.titleOf(1)).isEqualTo("second");
        }
    }

    @Nested
    @AutoConfigureLru
    class MvcWithTheCache extends MvcSlice {

        private static String earlier;

        @RepeatedTest(2)
        void cachesWithinATestAndNotBetweenTwo(@Autowired Reports reports) {
            String report = reports.report(1);

            assertThat(report).isEqualTo(reports.report(1)).isNotEqualTo(earlier);
            earlier = report;
        }
    }
}
