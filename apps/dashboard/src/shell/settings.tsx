import { Settings2 } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Menu, MenuChoice, MenuItem } from '../ui/menu';
import { signOut } from './session';
import { applyTheme, chosenTheme, THEMES } from './theme';

export function Settings({ name }: { name?: string }): ReactNode {
  const [theme, setTheme] = useState(chosenTheme);
  const choose = (chosen: string): void => {
    applyTheme(chosen);
    setTheme(chosen);
  };
  return (
    <Menu label="Settings" icon={Settings2}>
      <DropdownMenu.Label className="menu-label">Theme</DropdownMenu.Label>
      <DropdownMenu.RadioGroup className="capital" value={theme} onValueChange={choose}>
        {THEMES.map((each) => (
          <MenuChoice key={each} value={each}>
            {each}
          </MenuChoice>
        ))}
      </DropdownMenu.RadioGroup>
      <DropdownMenu.Separator className="menu-line" />
      <DropdownMenu.Label className="menu-label">Signed in as {name}</DropdownMenu.Label>
      <MenuItem onSelect={() => signOut()}>Sign out</MenuItem>
    </Menu>
  );
}
