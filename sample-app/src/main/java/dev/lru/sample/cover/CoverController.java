package dev.lru.sample.cover;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClientException;
import org.springframework.web.server.ResponseStatusException;

/** Serves covers from the cache. */
@RestController
class CoverController {

    private static final Log log = LogFactory.getLog(CoverController.class);

    private final CoverClient covers;

    CoverController(CoverClient covers) {
        this.covers = covers;
    }

    @GetMapping("/api/books/{id}/cover")
    ResponseEntity<byte[]> cover(@PathVariable long id) {
        Cover cover = covers.find(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "Book " + id + " has no cover."));
        return ResponseEntity.ok()
                .header(HttpHeaders.CONTENT_TYPE, cover.contentType())
                .body(cover.image());
    }

    @ExceptionHandler
    ProblemDetail originFailed(RestClientException failure) {
        log.warn("Could not fetch a cover: " + failure.getMessage());
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "The cover could not be fetched.");
    }
}
