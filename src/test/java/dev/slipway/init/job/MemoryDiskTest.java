package dev.slipway.init.job;

class MemoryDiskTest implements DiskContract {
  private final MemoryDisk disk = new MemoryDisk();

  @Override
  public Disk disk() {
    return disk;
  }

  @Override
  public String root() {
    disk.makeDirectories("/root");
    return "/root";
  }
}
