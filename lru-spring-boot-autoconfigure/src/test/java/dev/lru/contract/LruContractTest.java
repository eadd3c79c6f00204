package dev.lru.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class LruContractTest {

    @TempDir
    Path directory;

    @Test
    void aRightCachePassesEveryRule() {
        SmallCache.contractFor(SmallCache::new).verify();
    }

    @Test
    void withKeepRecentAnyVictimOutsideTheNewestIsRight() {
        Random random = new Random(1);

        SmallCache.contractFor(setup -> new SmallCache(setup) {
                    @Override
                    Entry liveVictim() {
                        return entries.get(random.nextInt(Math.max(1, entries.size() - kept())));
                    }
                })
                .verify();
    }

    @Test
    void theJdksAccessOrderedMapPasses() {
        LruContract.of(setup -> {
                    Map<Long, ContractValue> map = new LinkedHashMap<>(setup.capacity(), 0.75f, true) {
                        @Override
                        protected boolean removeEldestEntry(Map.Entry<Long, ContractValue> eldest) {
                            return size() > setup.capacity();
                        }
                    };
                    return CacheAdapter.of(map::get, map::put, map::remove, map::size, map::keySet);
                })
                .verify();
    }

    @ParameterizedTest
    @EnumSource
    void blamesTheRightRuleAndSavesAListThatFailsOnlyOnThatCache(BrokenCache broken) throws IOException {
        ContractViolation found = violationOf(broken.contract());
        assertThat(found.rule()).as(found.getMessage()).isEqualTo(broken.rule);
        assertThat(found.step()).as(found.getMessage()).isLessThanOrEqualTo(10);

        Path file = found.file().orElseThrow();
        ContractViolation replayed = catchThrowableOfType(
                ContractViolation.class, () -> broken.contract().seed(99).replay(file));
        assertThat(replayed.rule()).isEqualTo(found.rule());
        assertThat(replayed.step()).isEqualTo(found.step());
        assertThat(replayed.file()).contains(file);
        SmallCache.contractFor(SmallCache::new).replay(file);
    }

    @ParameterizedTest
    @EnumSource(
            mode = Mode.EXCLUDE,
            names = {"FORGETS_TO_PROMOTE_ONCE_IT_HAS_GROWN", "EXPIRED_ENTRIES_OVERRUN_THE_WEIGHT"})
    void theNamedSequencesAloneCatchThePlainFaults(BrokenCache broken) {
        assertThat(violationOf(broken.contract().randomSequences(0, 1)).rule()).isEqualTo(broken.rule);
    }

    @Test
    void aFailureNamesTheRuleTheStepAndTheOrders() {
        ContractViolation found =
                violationOf(BrokenCache.DUPLICATE_SLOT_ON_UPDATE.contract().named("books"));

        assertThat(found.step()).isEqualTo(2);
        assertThat(found).hasNoCause().hasMessage("""
                Cache "books" breaks the LRU contract.
                  Rule 3: a write to a present key replaces the value, makes the key the newest, \
                and takes no second slot. Here the order is not the expected one.
                  Also broken: No key appears twice in the order. Here the order repeats a key.
                  Sequence:       an update takes no second slot
                  Step:           2, put 1 value=3
                  Order before:   [1] (oldest first)
                  Order after:    [1, 1]
                  Expected after: [1]
                The shrunk sequence, saved for LruContract.replay in %s:
                  lru-operations 1
                  capacity 2
                  put 1 value=1
                  put 1 value=3
                """, found.file().orElseThrow());
    }

    @Test
    void aWrongResultShowsBothValuesAndTheOrder() {
        assertThat(violationOf(BrokenCache.AN_UPDATE_KEEPS_THE_OLD_VALUE.contract()))
                .hasMessageStartingWith("The cache breaks")
                .hasMessageContaining("returned ContractValue[id=1, weight=1] and should return ContractValue[id=3,")
                .hasMessageContaining("Order after:    [1]");
    }

    @Test
    void whatTheCacheThrewIsTheCause() {
        assertThat(violationOf(BrokenCache.A_MISS_THROWS.contract()))
                .hasMessageContaining("Order after:    unknown")
                .hasRootCauseMessage("no such key");
    }

    @Test
    void aNegativeCapacityFailsAtStepZero() {
        assertThat(violationOf(BrokenCache.TAKES_A_NEGATIVE_CAPACITY.contract()))
                .hasMessageContaining("Step:           0, making the cache");
    }

    @Test
    void aRandomFailureShrinksToTheFewestStepsAndSettings() throws IOException {
        for (long seed = 1; seed <= 6; seed++) {
            ContractViolation found = violationOf(
                    BrokenCache.FORGETS_TO_PROMOTE_ONCE_IT_HAS_GROWN.contract().seed(seed));

            assertThat(found.getMessage()).containsPattern("random sequence [1-9][0-9]* of seed " + seed);
            List<String> lines = Files.readAllLines(found.file().orElseThrow());
            assertThat(lines).hasSize(12).startsWith("lru-operations 1", "capacity 9");
            assertThat(lines.subList(2, 11)).allMatch(line -> line.startsWith("put "));
            assertThat(lines.get(11)).startsWith("get ");
        }
    }

    @Test
    void aFaultThatLooksHideIsFoundFromTheLastOrderAlone() throws IOException {
        Path file = Files.writeString(
                directory.resolve("hidden.ops"), "lru-operations 1\ncapacity 2\nput 1\nput 2\nget 1\nput 3\n");

        assertThatThrownBy(() ->
                        BrokenCache.A_WRITE_OVERTAKES_BUFFERED_HITS.contract().replay(file))
                .hasMessageContainingAll("without the looks", "Order after:    [2, 3]", "Expected after: [1, 3]");
    }

    @Test
    void aZeroLifetimeServesNothing() throws IOException {
        Path file = Files.writeString(
                directory.resolve("zero.ops"), "lru-operations 1\nexpire-after-write 0s\nput 1\nget 1\n");

        SmallCache.contractFor(SmallCache::new).replay(file);
        assertThatThrownBy(
                        () -> BrokenCache.EXPIRES_A_NANOSECOND_LATE.contract().replay(file))
                .hasMessageContaining("Rule 9");
    }

    @Test
    void theNamedSequencesCoverTheClassicMistakes() {
        assertThat(NamedSequences.all())
                .extracting(Sequence::name)
                .contains(
                        "a hit promotes",
                        "a miss does not promote",
                        "an update takes no second slot",
                        "capacity 0",
                        "capacity 1",
                        "repeated overwrites",
                        "repeated misses",
                        "reinsertion after eviction",
                        "a write evicts until it fits",
                        "a replacement counts once",
                        "an oversized entry",
                        "a lifetime ends on time");
    }

    @Test
    void theFactoryIsAskedOnlyForWhatTheContractWasToldToCheck() {
        assertThat(featuresAskedOf(contract -> contract)).isEmpty();
        assertThat(featuresAskedOf(LruContract::withMaxWeight)).containsOnly("weight");
        assertThat(featuresAskedOf(LruContract::withExpireAfterWrite)).containsOnly("write");
        assertThat(featuresAskedOf(LruContract::withExpireAfterAccess)).containsOnly("access");
        assertThat(featuresAskedOf(LruContract::withKeepRecent)).containsOnly("recent");
    }

    @Test
    void runsAsManyRandomSequencesAsAsked() {
        // Each sequence runs twice: with a look after every step, and with one at the end.
        // A negative capacity is tried once.
        assertThat(cachesMadeFor(3) - cachesMadeFor(0)).isEqualTo(6);
        assertThat(cachesMadeFor(0)).isEqualTo(2 * NamedSequences.all().size() - 1);
    }

    @Test
    void refusesImpossibleAmountsOfRandomSequences() {
        LruContract contract = SmallCache.contractFor(SmallCache::new).randomSequences(1, 100_000);

        assertThatIllegalArgumentException().isThrownBy(() -> contract.randomSequences(-1, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> contract.randomSequences(1, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> contract.randomSequences(1, 100_001));
    }

    @Test
    void aFactoryThatForgetsToClearIsToldSo() {
        LruContract contract = SmallCache.contractFor(setup -> {
            SmallCache used = new SmallCache(setup);
            used.put(1L, new ContractValue(1, 1));
            return used;
        });

        assertThatIllegalStateException().isThrownBy(contract::verify).withMessageContaining("clear the existing one");
    }

    @Test
    void failuresGoToTheGivenDirectory() {
        Path nested = directory.resolve("a/b");
        LruContract contract = BrokenCache.EVICTS_THE_NEWEST.contract().saveFailuresIn(nested);

        assertThat(catchThrowableOfType(ContractViolation.class, contract::verify)
                        .file()
                        .orElseThrow())
                .hasParent(nested);
    }

    @Test
    void aFailureThatCannotBeSavedIsStillReportedWithItsSequence() throws IOException {
        LruContract contract =
                BrokenCache.EVICTS_THE_NEWEST.contract().saveFailuresIn(Files.createFile(directory.resolve("file")));

        ContractViolation found = catchThrowableOfType(ContractViolation.class, contract::verify);

        assertThat(found.file()).isEmpty();
        assertThat(found).hasMessageContainingAll("Rule 4", "could not be saved", "lru-operations 1");
    }

    @Test
    void replayRefusesAListWithASettingThatTheCacheLacks() throws IOException {
        Path file = Files.writeString(directory.resolve("weighted.ops"), "lru-operations 1\nmax-weight 5\nput 1\n");
        LruContract plain = LruContract.of(setup -> new SmallCache(setup).adapter());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> plain.replay(file))
                .withMessageEndingWith("withMaxWeight()");
    }

    @Test
    void replayRefusesAListOfKeysAndAnOverlongList() throws IOException {
        LruContract contract = SmallCache.contractFor(SmallCache::new);
        Path keys = Files.writeString(directory.resolve("keys.txt"), "1\n2\n");
        Path overlong =
                Files.writeString(directory.resolve("long.ops"), "lru-operations 1\n" + "clear\n".repeat(100_001));

        assertThatThrownBy(() -> contract.replay(keys))
                .isInstanceOf(MalformedListException.class)
                .hasMessageEndingWith("line 1: an operation list begins with \"lru-operations 1\"");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> contract.replay(overlong))
                .withMessageContaining("100000");
    }

    private ContractViolation violationOf(LruContract contract) {
        ContractViolation found =
                catchThrowableOfType(ContractViolation.class, contract.saveFailuresIn(directory)::verify);
        assertThat(found).as("a violation").isNotNull();
        return found;
    }

    private static List<String> featuresAskedOf(UnaryOperator<LruContract> options) {
        List<String> asked = new ArrayList<>();
        LruContract contract = LruContract.of(setup -> {
            setup.maxWeight().ifPresent(weight -> asked.add("weight"));
            setup.expireAfterWrite().ifPresent(lifetime -> asked.add("write"));
            setup.expireAfterAccess().ifPresent(lifetime -> asked.add("access"));
            setup.keepRecent().ifPresent(entries -> asked.add("recent"));
            return new SmallCache(setup).adapter();
        });
        options.apply(contract).randomSequences(20, 1).verify();
        return asked;
    }

    private static int cachesMadeFor(int sequences) {
        List<CacheSetup> setups = new ArrayList<>();
        SmallCache.contractFor(setup -> {
                    setups.add(setup);
                    return new SmallCache(setup);
                })
                .randomSequences(sequences, 1)
                .verify();
        return setups.size();
    }
}
