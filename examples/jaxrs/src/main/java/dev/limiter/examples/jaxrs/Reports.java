package dev.limiter.examples.jaxrs;

import dev.limiter.jaxrs.RateLimited;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** A resource with a limit of each kind. */
@Path("reports")
@Produces(MediaType.TEXT_PLAIN)
public class Reports {
  @GET
  @RateLimited("5/min")
  public String list() {
    return "All reports\n";
  }

  @GET
  @Path("tenants/{tenant}")
  @RateLimited(value = "2/min", key = "path:tenant")
  public String ofTenant(@PathParam("tenant") String tenant) {
    return "Reports of " + tenant + "\n";
  }

  @POST
  @Path("export")
  @RateLimited(rule = "api", cost = 40)
  public String export() {
    return "Exported\n";
  }
}
