import { type ReactNode, useEffect, useState } from "react";

/** tools/thumbnails.py draws them, and the build puts them all into the page. */
async function addressOf(example: string): Promise<string> {
  return ((await import(`./thumbnails/${example}.webp`)) as { default: string }).default;
}

export function Thumbnail({ example }: { example: string }): ReactNode {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    addressOf(example).then(setAddress, () => undefined); // A new example may have none yet.
  }, [example]);
  return address ? <img src={address} alt="" /> : <i />;
}
