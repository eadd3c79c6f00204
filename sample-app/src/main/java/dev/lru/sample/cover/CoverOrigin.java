package dev.lru.sample.cover;

import java.io.IOException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Plays the remote image service, so that the sample needs no network. It paints anew for every request. */
@RestController
class CoverOrigin {

    private final JdbcClient jdbc;

    CoverOrigin(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/origin/covers/{id}")
    ResponseEntity<byte[]> cover(@PathVariable long id) throws IOException {
        boolean known = jdbc.sql("SELECT EXISTS (SELECT 1 FROM book WHERE id = ?)")
                .param(id)
                .query(Boolean.class)
                .single();
        if (!known) {
            return ResponseEntity.notFound().build();
        }
        return ResponseEntity.ok().contentType(MediaType.IMAGE_PNG).body(CoverPainter.png(id));
    }
}
