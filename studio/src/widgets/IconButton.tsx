import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  isOn?: boolean;
}

export function IconButton({ icon: Icon, label, isOn, className = "", ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`icon ${className}`}
      title={label}
      aria-label={label}
      aria-pressed={isOn}
      {...rest}
    >
      <Icon />
    </button>
  );
}
