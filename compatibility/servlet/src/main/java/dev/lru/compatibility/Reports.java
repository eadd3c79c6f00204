package dev.lru.compatibility;

import java.util.UUID;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class Reports {

    /** Differs each time that it runs. */
    @GetMapping("/reports/{id}")
    @PreAuthorize("isAuthenticated()")
    @Cacheable("reports")
    public String report(@PathVariable long id) {
        return UUID.randomUUID().toString();
    }
}
