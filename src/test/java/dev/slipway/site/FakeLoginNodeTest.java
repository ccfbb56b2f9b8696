package dev.slipway.site;

import dev.slipway.run.JobDirectory;
import java.time.InstantSource;

class FakeLoginNodeTest implements LoginNodeContract {
  private final FakeLoginNode node = new FakeLoginNode(InstantSource.system());

  @Override
  public LoginNode node() {
    return node;
  }

  @Override
  public String stateDir() {
    return "/state";
  }

  @Override
  public void tellNews(JobDirectory run) {
    node.run(run).news = true;
  }
}
