package dev.lru.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.springframework.util.StringUtils;

/** The scores of each cell and provider, gathered from the workers through a file. */
record Scores(Map<List<String>, List<Score>> byCellAndProvider) {

    static void append(Path file, Cell cell, Provider provider, Score score) throws IOException {
        String line =
                cell.name() + "\t" + provider + "\t" + StringUtils.collectionToDelimitedString(score.values(), "\t");
        Files.write(file, List.of(line), StandardOpenOption.APPEND);
    }

    static Scores read(Path file) throws IOException {
        return new Scores(Files.readAllLines(file).stream()
                .map(line -> line.split("\t"))
                .collect(groupingBy(
                        fields -> List.of(fields[0], fields[1]),
                        mapping(
                                fields -> new Score(Arrays.stream(fields)
                                        .skip(2)
                                        .map(Double::valueOf)
                                        .toList()),
                                toList()))));
    }

    /** The best round of a throughput, since a busy host only ever lowers one, and the median of anything else. */
    Score of(Cell cell, Provider provider) {
        List<Score> rounds = byCellAndProvider.get(List.of(cell.name(), provider.name()));
        if (rounds == null) {
            return Score.of();
        }
        return cell.isThroughput()
                ? Collections.max(rounds, Comparator.comparingDouble(Score::value))
                : Score.median(rounds);
    }
}
