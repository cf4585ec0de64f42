/** What makes a server or a static site its author's own. */
export interface SiteSettings {
  /** The site's name, for every page's top bar and tab. It is plain text. */
  title?: string;
  /** Whether the site has only the games that were named, and nothing about any other. */
  only?: boolean;
}
