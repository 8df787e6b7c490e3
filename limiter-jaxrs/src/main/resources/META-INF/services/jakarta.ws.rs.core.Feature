dev.limiter.jaxrs.RateLimitFeature$Discovered
