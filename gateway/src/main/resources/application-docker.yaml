# It logs every attempt to reach an engine that is away. The gateway says so once.
logging.level.com.github.dockerjava.zerodep: warn
